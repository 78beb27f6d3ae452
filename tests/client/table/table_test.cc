#include "client/table/table.h"

#include "common/spec/spec_json.h"
#include "tests/support/matchers.h"
#include "tests/support/scratch_folder.h"

namespace kgp {
namespace {

using testing::ElementsAre;

absl::StatusOr<Table> Read(std::string_view csv, const std::string& table_spec = "{}") {
  const ScratchFolder folder;
  const v1::RunSpec spec = SpecFromJson(R"({"table": )" + table_spec + "}").value();
  return ReadTable(folder.Write("t.csv", csv), Use::kTraining,
                   [&spec](const Header& header) { return TrainingColumns(header, spec.table()); });
}

TEST(TableTest, EveryWayToSaveTheSameTableReadsTheSame) {
  for (const char* csv : {
           "a,y\n1.5,2\n-3,40\n",
           "a,y\n1.5,2\n-3,40",
           "a,y\r\n1.5,2\r\n-3,40\r\n",
           "a,y\r1.5,2\r-3,40\r",
           "\xEF\xBB\xBF\"a\",\"y\"\n\"1.5\",\" 2\"\n-3,40\n",
           " a , y \n +1.5 , 2.\n-3.0,4E1\n",
           "\na,y\n\n1.5,2\n,\n-3,40\n \n,\n",
       }) {
    const absl::StatusOr<Table> table = Read(csv);
    ASSERT_THAT(table, IsOk()) << csv;
    EXPECT_THAT(table->names, ElementsAre("a", "y")) << csv;
    EXPECT_THAT(table->columns, ElementsAre(ElementsAre(1.5, -3), ElementsAre(2, 40))) << csv;
  }
}

TEST(TableTest, ErrorsNameThePlaceAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "t.csv is empty"},
      {"a,y\n1,2\n3\n", "t.csv, line 3: the row has 1 cell, but the header has 2"},
      {"a,y\r\n\r\n1,2,3\r\n", "line 3: the row has 3 cells"},
      {"\"a\nb\",y\n1,2\n1,12O.5\n", "line 4, column \"y\": \"12O.5\" is not a finite number"},
      {"a,y\n,2\n", "line 2, column \"a\": the cell is empty"},
      {"a,y\nNaN,2\n", "\"NaN\" is not a finite number"},
      {"a,y\n1e999,2\n", "\"1e999\" is not a finite number"},
      {"a,y\n\"1,234\",2\n", "\"1,234\" is not a finite number"},
      {"a,y\n1,2\n3,4\"\n", "line 3: a quote is out of place"},
      {"a,y\n1,\"2\n3,4\n", "line 2: a quote is never closed"},
      {"a;y\n1,5;2\n", "with commas between columns"},
      {"1,2\n3,4\n", "line 1: this line holds numbers"},
      {",a,y\n0,1,2\n", "column 1 has no name. Name it, or pass --ignore 1"},
      {"a,a,y\n1,2,3\n", "columns 1 and 2 are both named \"a\""},
      {"gr\xf6sse,y\n1,2\n", "not UTF-8"},
      {"a,y\n\"" + std::string(3 << 20, 'x'), "over the limit of 1 MiB"},
      {std::string(200'000, ','), "over the limit of 100,000 cells"},
  };
  for (const auto& [csv, message] : cases) EXPECT_THAT(Read(csv), FailsWith(message));
}

TEST(TableTest, ColumnsAreNamedOrNumbered) {
  const auto names = [](const std::string& spec) {
    return Read("Size,size,1,Note\n1,2,3,4\n", spec).value().names;
  };
  EXPECT_THAT(names(R"({"target": "size"})"), ElementsAre("Size", "1", "Note", "size"));
  EXPECT_THAT(names(R"({"target": "1", "ignore": ["NOTE"]})"), ElementsAre("Size", "size", "1"));
  EXPECT_THAT(names(R"({"target": "2", "features": ["4"]})"), ElementsAre("Note", "size"));
  EXPECT_THAT(Read("a,b,y\n", R"({"ignore": ["y"]})"), FailsWith("Name another with --target"));
  EXPECT_THAT(Read("a,y\n", R"({"target": "z"})"),
              FailsWith("there is no column \"z\". The columns are \"a\", \"y\""));
  EXPECT_THAT(Read("a,y\n", R"({"features": ["y"]})"), FailsWith("\"y\" is the target"));
  EXPECT_THAT(Read("note,a,y\nany text,1,2\n", R"({"ignore": ["note"]})"), IsOk());
}

TEST(TableTest, AModelsColumnsAreFoundByName) {
  EXPECT_THAT(ColumnsNamed({"x", "B", "a"}, {"a", "b"}).value(), ElementsAre(2, 1));
  EXPECT_THAT(ColumnsNamed({"b"}, {"a", "b", "c"}), FailsWith("no column \"a\", \"c\""));
  EXPECT_THAT(ColumnsNamed({"a"}, {"a", "A"}), FailsWith("matches both"));
}

TEST(TableTest, AGapAmidTheRowsIsNoted) {
  EXPECT_EQ(Read("a,y\n1,2\n,\n\n3,4\n").value().first_gap_line, 3U);
  EXPECT_EQ(Read("\na,y\n1,2\n,\n").value().first_gap_line, 0U);
}

TEST(TableTest, OnlyAFeatureIsOfferedForIgnoring) {
  EXPECT_THAT(Read("a,y\nx,2\n"), FailsWith("--ignore"));
  EXPECT_THAT(MessageOf(Read("a,y\n1,x\n").status()), testing::EndsWith("Correct it"));
}

}  // namespace
}  // namespace kgp
