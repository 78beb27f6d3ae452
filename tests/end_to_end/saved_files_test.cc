// Tables as people save them, through the real client.
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "tests/end_to_end/client_fixture.h"

namespace kgp {
namespace {

using testing::HasSubstr;

class SavedFilesTest : public ClientFixture {
 protected:
  SavedFilesTest() {
    for (int row = 0; row < 28; ++row) {
      const int area = 100 + (row * 37 % 90);
      const int price = area + (row % 5 * 20);
      clean += fmt::format("1{}.5,0.{}5,{},{},{}000\n", area, 1 + (row % 9), 19'723 + row,
                           row % 3 % 2, price);
      messy += fmt::format("{};1.{},5;{}5 %;{:02}.01.2024;{};note {};{}.000 \x80\r\n", row, area,
                           1 + (row % 9), row + 1, row % 3 % 2 == 1 ? "yes" : "no", row, price);
    }
    folder.Write("clean.csv", clean);
    folder.Write("messy.csv", messy + "28;1,5;;;;;\r\nTotal;;;;;;9.999 \x80\r\n");
  }

  Ending Shell(const std::string& command) const {
    return Process(folder, {"/bin/sh", "-c", command}).Wait();
  }

  std::string clean = "area,share,sold,garden,price\n";
  std::string messy = "Houses;;;;;;\r\n\r\n;Area;Share;Sold;Garden;Notes;Price\r\n";
  const Words fit = {"submit", "--preset", "euclidean", "--width", "0.5"};
};

TEST_F(SavedFilesTest, AMessyExportGivesTheCleanFilesModelAndSaysHowItWasRead) {
  ASSERT_THAT(Client(fit + Words{"clean.csv"}), ExitsWith(0));
  const Ending piped = Shell(
      "gzip < messy.csv | kgp-client submit - --preset euclidean --width 0.5 --encoding cp1252");
  EXPECT_THAT(piped,
              ExitsWith(0, R"(File: semicolons between cells, decimal commas, a header on line 3
Rows: 28 to train on
Left out with no target: 1 row
Left out as totals or notes: from line 33
Target: Price (amounts in €)
Features: Area, Share, Sold, Garden
  Share: percentages, as fractions
  Sold: dates, as days
  Garden: true or false, as 1 or 0
  the others: numbers
Left out as id: column 1
Left out as free text: Notes
)"));
  folder.Write("messy.csv", messy);
  EXPECT_EQ(Client({"predict", "stdin-Price.kgp", "messy.csv", "--encoding", "cp1252"}).out,
            Client({"predict", "clean-price.kgp", "clean.csv"}).out);
}

TEST_F(SavedFilesTest, AFlagSettlesWhatTheFileLeavesOpen) {
  folder.Write("t.csv", "a;y\n1.234;1\n2;2\n3;3\n4;4\n5;5\n");
  const Words check = {"submit", "t.csv", "--dry-run"};
  EXPECT_THAT(Client(check), ExitsWith(2, "Pass --decimal"));
  EXPECT_THAT(Client(check + Words{"--decimal", ",", "--delimiter", "semicolon"}),
              ExitsWith(0, "decimal commas"));
  EXPECT_THAT(Client(check + Words{"--decimal", "dash"}), ExitsWith(2, "none of point|comma"));
}

TEST_F(SavedFilesTest, ALongPipeIsPredictedInPartsAndALateFaultWritesNothing) {
  ASSERT_THAT(Client(fit + Words{"t.csv"}), ExitsWith(0));
  // With whole numbers alone, the whole pipe is read for the decimal mark, and then again.
  std::string many = "n,f3,f2,f1\n";
  for (int row = 0; row < 70'000; ++row)
    many += fmt::format("{},{},0,1\n", row, row == 69'999 ? 50 : row % 2);
  folder.Write("many.csv", many);
  const Ending piped = Shell("cat many.csv | kgp-client predict t-y.kgp - --keep n");
  EXPECT_THAT(piped, ExitsWith(0, "1 row, the first on line 70001: far outside"));
  folder.Write("one.csv", "f1,f2,f3\n1,0,0\n");
  const double even = Predict("t-y.kgp", "one.csv").at(0);
  EXPECT_TRUE(piped.out.starts_with(fmt::format("prediction,n\n{},0\n", even)));
  EXPECT_NE(piped.out.find(fmt::format("\n{},69998\n", even)), std::string::npos);
  EXPECT_EQ(std::ranges::count(piped.out, '\n'), 70'001);

  folder.Write("many.csv", many + "1,x,1,1\n");
  const Ending refused = Client({"predict", "t-y.kgp", "many.csv"});
  EXPECT_THAT(refused, ExitsWith(2, "line 70002"));
  EXPECT_EQ(refused.out.size(), 0U);
}

TEST_F(SavedFilesTest, KeptCellsStayText) {
  ASSERT_THAT(Client(fit + Words{"t.csv"}), ExitsWith(0));
  folder.Write("new.csv",
               "=n,f1,f2,f3\n=1+1,0,0,0\n-3,0,0,0\n\"a,\"\"b\",0,0,0\n\x1b[2J,0,0,0\nNA,0,0,0\n");
  const std::string value = fmt::to_string(Predict("t-y.kgp", "new.csv").at(0));
  EXPECT_EQ(absl::StrReplaceAll(Client({"predict", "t-y.kgp", "new.csv", "--keep", "1"}).out,
                                {{value, "p"}}),
            "prediction,\"'=n\"\np,\"'=1+1\"\np,-3\np,\"a,\"\"b\"\np,\"\\x1b[2J\"\np,NA\n");
  EXPECT_EQ(Client({"predict", "t-y.kgp", "new.csv", "--keep", "1", "--json"})
                .Lines("prediction")
                .at(0)["kept"]["=n"],
            "=1+1");
}

TEST_F(SavedFilesTest, AModelOfFormat2KeepsItsCodeForMissing) {
  const std::string model = KGP_SOURCE_DIR "/tests/samples/model-v2.kgp";
  folder.Write("new.csv",
               "day,share,depth\n2024-01-05,30%,-999\n2024-01-05,30%,\n2024-01-09,10%,4\n");
  EXPECT_THAT(Predict(model, "new.csv"),
              testing::Pointwise(testing::DoubleNear(1e-6), {13.1067878, 13.1067878, 10.4018646}));
  ASSERT_THAT(Client(fit + Words{"clean.csv"}), ExitsWith(0));
  EXPECT_TRUE(folder.Read("clean-price.kgp").starts_with("kgp-model 1 "));
  ASSERT_THAT(Client(fit + Words{"clean.csv", "--force", "--na", "-999"}), ExitsWith(0));
  EXPECT_TRUE(folder.Read("clean-price.kgp").starts_with("kgp-model 2 "));
}

}  // namespace
}  // namespace kgp
