// Workbooks and Parquet files, which other programs wrote.
#include <filesystem>

#include <gmock/gmock.h>

#include "tests/end_to_end/client_fixture.h"

namespace kgp {
namespace {

class FormatsTest : public ClientFixture {
 protected:
  FormatsTest() { std::filesystem::copy(KGP_SOURCE_DIR "/tests/samples/tables", folder.Path()); }

  void Fit(const std::string& table, const std::string& model) const {
    ASSERT_THAT(Client({"submit", table, "--effort", "quick", "--out", model, "--force"}),
                ExitsWith(0));
  }

  // Whether it is fitted or predicted.
  void ExpectThePredictionsOfCsv(const Words& tables) const {
    Fit("houses.csv", "csv.kgp");
    const std::vector<double> expected = Predict("csv.kgp", "houses.csv");
    ASSERT_EQ(expected.size(), 60U);
    for (const std::string& table : tables) {
      Fit(table, "other.kgp");
      EXPECT_EQ(Predict("other.kgp", "houses.csv"), expected) << table;
      EXPECT_EQ(Predict("csv.kgp", table), expected) << table;
    }
  }
};

TEST_F(FormatsTest, WorkbooksGiveThePredictionsOfCsv) {
  ExpectThePredictionsOfCsv({"houses.xlsx", "houses-plain.ods"});
}

TEST_F(FormatsTest, EachFileHasAFlagForItsSheet) {
  const Words fit = {"submit", "houses.ods", "--sheet", "Sales", "--dry-run", "--test"};
  EXPECT_THAT(Client(fit + Words{"cells.ods"}), ExitsWith(2, "Name one with --test-sheet"));
  EXPECT_THAT(Client(fit + Words{"houses.xlsx", "--test-sheet", "Sheet1"}), ExitsWith(0));
  const Words map = {"transform", "cells.xlsx", "--sheet",    "Merged",
                     "--map",     "gram",       "--training", "cells.xlsx"};
  EXPECT_THAT(Client(map), ExitsWith(2, "Name one with --training-sheet"));
  EXPECT_THAT(Client(map + Words{"--training-sheet", "Merged"}), ExitsWith(0));
}

TEST_F(FormatsTest, ABuildWithoutParquetSaysHowToGetIt) {
  std::filesystem::copy(KGP_BIN_DIR "/kgp-client", folder.Path("alone"));
  EXPECT_THAT(Process(folder, {"./alone", "submit", "houses.parquet", "--dry-run"}).Wait(),
              ExitsWith(2, "./dev parquet"));
}

class ParquetTest : public FormatsTest {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(KGP_BIN_DIR "/kgp-parquet")) GTEST_SKIP() << "Run ./dev parquet";
  }

  Ending CheckIn256Mib(const std::string& table) const {
    return Process(folder, {"env", "OPENBLAS_NUM_THREADS=1", "prlimit", "--data=268435456",
                            "kgp-client", "submit", table, "--dry-run"})
        .Wait();
  }
};

TEST_F(ParquetTest, GivesThePredictionsOfCsvWhateverItsName) {
  std::filesystem::copy(folder.Path("houses.parquet"), folder.Path("s3:*'.csv"));
  ExpectThePredictionsOfCsv({"s3:*'.csv"});
}

TEST_F(ParquetTest, KeepsTypesAndPutsTheIndexOfPandasFirst) {
  EXPECT_THAT(Client({"submit", "types.parquet", "--dry-run"}),
              ExitsWith(2, "column \"tags\": kgp has no use for its type"));
  const Ending ending = Client({"submit", "types.parquet", "--dry-run", "--ignore", "tags"});
  ASSERT_THAT(ending, ExitsWith(0));
  for (const char* line :
       {"Target: y", "Features: zip, wait, cost\n", "zip: a category of 3 labels",
        "wait: times, as seconds", "Left out as id: column 1"})
    EXPECT_THAT(ending.err + ending.out, testing::HasSubstr(line));
}

TEST_F(ParquetTest, DamageAndExcessAreRefusedInLittleMemory) {
  EXPECT_THAT(CheckIn256Mib("houses.parquet"), ExitsWith(0));
  EXPECT_THAT(CheckIn256Mib("huge.parquet"), ExitsWith(2, "over the limit of 250,000,000 values"));
  std::string bytes = folder.Read("types.parquet");
  folder.Write("cut.parquet", bytes.substr(0, bytes.size() / 2));
  EXPECT_THAT(CheckIn256Mib("cut.parquet"),
              ExitsWith(2, "cut.parquet: the Parquet file is damaged"));
  bytes[40] ^= 1;
  folder.Write("flipped.parquet", bytes);
  EXPECT_THAT(CheckIn256Mib("flipped.parquet"), ExitsWith(2, "checksum"));
}

}  // namespace
}  // namespace kgp
