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
  return ReadTable(folder.Write("t.csv", csv),
                   [&spec](const Header& header) { return TrainingColumns(header, spec.table()); });
}

std::vector<std::string> NamesOf(const Table& table) {
  std::vector<std::string> names;
  names.reserve(table.columns.size());
  for (const TableColumn& column : table.columns) names.push_back(column.name);
  return names;
}

TEST(TableTest, ColumnsAreNumbersWithGapsOrCategories) {
  const Table table =
      Read("n,c,z,y\nNA,,7,1\n2,red,07,2\n,NA,7,3\n", R"({"categorical": ["z"]})").value();
  EXPECT_THAT(table.columns[0].values, ElementsAre(testing::IsNan(), 2, testing::IsNan()));
  EXPECT_THAT(table.columns[1].labels, ElementsAre("", "red"));
  EXPECT_THAT(table.columns[2].labels, ElementsAre("7", "07"));
  EXPECT_THAT(table.columns[2].values, ElementsAre(0, 1, 0));

  std::string names = "name,y\n";
  for (int row = 0; row < 40; ++row) names += fmt::format("id{},1\n", row);
  EXPECT_THAT(Read(names), FailsWith("more than 32 different texts"));
  EXPECT_THAT(Read(names, R"({"categorical": ["name"]})"), IsOk());
}

TEST(TableTest, ALabelMayStartWithADigitWhereMostAreWords) {
  EXPECT_THAT(Read("c,y\n<1H SEA,1\nBAY,2\nINLAND,3\n").value().columns[0].labels,
              ElementsAre("<1H SEA", "BAY", "INLAND"));
  EXPECT_THAT(Read("c,y\nFWD,1\n4WD,2\nRWD,3\n").value().columns[0].labels,
              ElementsAre("FWD", "4WD", "RWD"));
  EXPECT_THAT(Read("c,y\nfree,1\n$3,2\nNA,3\n"),
              FailsWith(R"(t.csv, column "c": "$3" is not a finite number)"));

  std::string masses = "c,y\n";
  for (int row = 0; row < 40; ++row) masses += fmt::format("{} kg,1\n", row);
  EXPECT_THAT(Read(masses), FailsWith(R"("0 kg" is not a finite number)"));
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
    EXPECT_THAT(NamesOf(*table), ElementsAre("a", "y")) << csv;
    EXPECT_THAT(table->columns[0].values, ElementsAre(1.5, -3)) << csv;
    EXPECT_THAT(table->columns[1].values, ElementsAre(2, 40)) << csv;
  }
}

TEST(TableTest, ErrorsNameThePlaceAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "t.csv is empty"},
      {"a,y\n1,2\n3\n", "t.csv, line 3: the row has 1 cell, but the header has 2"},
      {"a,y\r\n\r\n1,2,3\r\n", "line 3: the row has 3 cells"},
      {"\"a\nb\",y\n1,2\n1,12O.5\n", "line 4, column \"y\": \"12O.5\" is not a finite number"},
      {"a,y\n1,\n", "line 2, column \"y\": the cell is empty"},
      {"a,y\n1,2\nx,2\n", "line 3, column \"a\": \"x\" is not a finite number"},
      {"a,y\nx,2\n1,2\n", "\"1\" looks like a number, but an earlier cell is \"x\""},
      {"a,y\n$3,2\n", "\"$3\" is not a finite number"},
      {"a,y\ngr\xfcn,2\n", "not UTF-8"},
      {"a,y\n1,NaN\n", "\"NaN\" is not a finite number"},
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
    return NamesOf(Read("Size,size,1,Note\n1,2,3,4\n", spec).value());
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
  EXPECT_THAT(Read("a,y\n1x,2\n"), FailsWith("--ignore"));
  EXPECT_THAT(MessageOf(Read("a,y\n1,x\n").status()), testing::EndsWith("Correct it"));
}

}  // namespace
}  // namespace kgp
