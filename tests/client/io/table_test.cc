#include "client/io/table.h"

#include <functional>

#include "tests/client/io/read_table.h"
#include "tests/support/matchers.h"

namespace kgp {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::string Column(const std::string& name, int rows, const std::function<std::string(int)>& cell) {
  std::string text = name + ",k,y\n";
  for (int row = 0; row < rows; ++row) text += cell(row) + ",1,1\n";
  return text;
}

TEST(TableTest, ColumnsAreNumbersWithGapsBooleansOrCategories) {
  EXPECT_EQ(Shown(Read("n,c,z,y\nNA,,7,1\n2,red,07,2\n,NA,7,3\n", {}, R"({"categorical": ["z"]})")),
            "n: nan 2 nan; c:  red ; z: 7 07 7; y: 1 2 3");
  EXPECT_EQ(Shown(Read("n,c,y\n-,None,1\n#N/A,-,2\n3,oak,3\n")),
            "n: nan nan 3; c: None - oak; y: 1 2 3");
  EXPECT_EQ(Shown(Read("b,c,d,y\nTRUE,yes,F,1\nno,no,M,2\n,maybe,F,3\n")),
            "b: 1 0 nan; c: yes no maybe; d: F M F; y: 1 2 3");
  EXPECT_EQ(
      Shown(Read("n,c,y\n-999.0,x,1\n5,Unknown,2\n6,x,-999\n", {.missing = {"-999", "unknown"}})),
      "n: nan 5; c: x ; y: 1 2");
}

TEST(TableTest, SpellingsOfOneLabelTakeTheCommonest) {
  EXPECT_EQ(
      Shown(Read("c,y\nOak,1\noak,2\noak\u00A0,3\noak,4\nE\u0301lm,5\n\u00C9lm,6\n\u00C9lm,7\n")),
      "c: oak oak oak oak \u00C9lm \u00C9lm \u00C9lm; y: 1 2 3 4 5 6 7");
  EXPECT_EQ(Shown(Read("c,y\n2.0,1\n2,2\n02134,3\n2134,4\n3.1,5\n3.10,6\n", {},
                       R"({"categorical": ["c"]})")),
            "c: 2 2 02134 2134 3.1 3.10; y: 1 2 3 4 5 6");
}

TEST(TableTest, NaIsALabelOnlyAmongCodesLikeIt) {
  const auto shown = [](const std::string& one, const std::string& other,
                        const FileOptions& options = {}) {
    return Shown(Read(fmt::format("c,y\nNA,1\n{},2\n,3\n{},4\n", one, other), options));
  };
  EXPECT_EQ(shown("ZA", "BW"), "c: NA ZA  BW; y: 1 2 3 4");
  EXPECT_EQ(shown("EMEA", "APAC"), "c: NA EMEA  APAC; y: 1 2 3 4");
  EXPECT_EQ(shown("ZA", "BW", {.missing = {"NA"}}), "c:  ZA  BW; y: 1 2 3 4");
  EXPECT_EQ(shown("LOW", "HIGH"), "c:  LOW  HIGH; y: 1 2 3 4");
  EXPECT_EQ(shown("NO", "YES"), "c: nan 0 nan 1; y: 1 2 3 4");
  EXPECT_EQ(Shown(Read("c,y\nNa,1\nMg,2\nNA,3\nCa,4\n")), "c: Na Mg  Ca; y: 1 2 3 4");
  EXPECT_THAT(Read("g,a,y\nNA,1,1\nZA,2,2\n", {}, R"({"group": "g"})"), IsOk());
  EXPECT_THAT(Read("g,a,y\nBonn,1,1\nNA,2,2\n", {}, R"({"group": "g"})"),
              FailsWith("line 3, column \"g\": the row's group is missing"));
}

TEST(TableTest, TimesAndDurationsAreSeconds) {
  const auto shown = [](const std::string& one, const std::string& other) {
    return Shown(Read(fmt::format("t;y\n{};1\n{};2\n", one, other)));
  };
  EXPECT_EQ(shown("14:30", "1:02:07"), "t: 52200 3727; y: 1 2");
  EXPECT_EQ(shown("3:38", "-"), "t: 13080 nan; y: 1 2");
  EXPECT_EQ(shown("12:15 AM", "12:15pm"), "t: 900 44100; y: 1 2");
  EXPECT_EQ(shown("3:38.5", "1:00:00.25"), "t: 218.5 3600.25; y: 1 2");
  EXPECT_EQ(shown("-0:30", "40:00"), "t: -1800 144000; y: 1 2");
  EXPECT_EQ(shown("2 days 00:00:01", "-1 days +23:00:00"), "t: 172801 -3600; y: 1 2");
  EXPECT_EQ(shown("3:1", "2:75"), "t: 3:1 2:75; y: 1 2");
  EXPECT_THAT(shown("59:30", "1:02:07"), HasSubstr("starts with hours or with minutes"));
  EXPECT_THAT(shown("3:38.5", "3:40"), HasSubstr("starts with hours or with minutes"));
  EXPECT_THAT(shown("14:30", "15"),
              HasSubstr(R"(line 3, column "t": with "15", the column has both)"));
  EXPECT_EQ(Shown(Read("8:00 1.5\n9:00 4\n")), "column 1: 28800 32400; column 2: 1.5 4");
  EXPECT_EQ(Shown(Read("d\tc\ty\n1970-01-02 12:00\tx\t1\n1970-01-03 12:00\tz\t2\n")),
            "d: 1.5 2.5; c: x z; y: 1 2");
}

TEST(TableTest, IdsAndFreeTextAreLeftOutUnlessAskedFor) {
  const auto number = [](int row) { return std::to_string(row); };
  const auto code = [](int row) { return fmt::format("{}f{}", row, row % 7); };
  const auto note = [](int row) { return row == 3 ? "42" : fmt::format("note {}", row % 35); };
  EXPECT_THAT(Shown(Read(Column("houseId", 40, number))), StartsWith("houseId: (id)"));
  EXPECT_THAT(Shown(Read(Column("humid", 40, number))), StartsWith("humid: 0 1"));
  EXPECT_THAT(Shown(Read(Column("c", 40, code))), StartsWith("c: (id)"));
  EXPECT_THAT(Shown(Read(Column("c", 40, note))), StartsWith("c: (free text)"));
  EXPECT_THAT(Shown(Read(Column("c", 400, note))), StartsWith("c: note 0 note 1"));
  EXPECT_THAT(Shown(Read(Column("c", 40, number), {}, R"({"id": ["C"]})")), StartsWith("c: (id)"));
  EXPECT_THAT(Shown(Read(Column("id", 40, number), {}, R"({"features": ["id"]})")),
              StartsWith("id: 0 1"));
  EXPECT_THAT(Shown(Read(Column("c", 40, code), {}, R"({"categorical": ["c"]})")),
              StartsWith("c: 0f0"));
}

TEST(TableTest, ALabelMayLookLikeANumberWhereMostAreWords) {
  EXPECT_EQ(Shown(Read("c,y\n4WD,1\nFWD,2\n$5,3\nRWD,4\n")), "c: 4WD FWD $5 RWD; y: 1 2 3 4");
  const auto mass = [](int row) { return fmt::format("{} kg", row); };
  for (const int rows : {5, 40})
    EXPECT_THAT(Shown(Read(Column("c", rows, mass))),
                HasSubstr(R"("0 kg" is not a finite number)"));
}

TEST(TableTest, AFlawedCellIsNamedWhereverItStands) {
  for (const int flawed : {0, 1, 35, 2999}) {
    const auto cell = [flawed](int row) { return row == flawed ? "12O.5" : std::to_string(row); };
    EXPECT_THAT(
        Shown(Read(Column("a", 3000, cell))),
        HasSubstr(fmt::format(R"(line {}, column "a": "12O.5" is not a finite)", flawed + 2)));
  }
  EXPECT_THAT(Read("\"a\nb\",y\n1,2\n1,x\n"), FailsWith("line 4, column \"y\""));
  EXPECT_THAT(Read("a,y\n1e999,2\n3,4\n"), FailsWith("--categorical or --ignore"));
  EXPECT_THAT(Read("a,y\n1,2024-01-31\n"), FailsWith("This is the target, which --target picks"));
}

TEST(TableTest, ColumnsAreNamedOrNumbered) {
  const auto shown = [](const std::string& spec) {
    return Shown(Read("Size,size,1,Größe\n5,2,7,4\n", {}, spec));
  };
  EXPECT_EQ(shown(R"({"target": "size"})"), "Size: 5; 1: 7; Größe: 4; size: 2");
  EXPECT_EQ(shown(R"({"target": "1", "ignore": ["GRÖSSE"]})"), "Size: 5; size: 2; 1: 7");
  EXPECT_EQ(shown(R"({"target": "2", "features": ["4"]})"), "Größe: 4; size: 2");
  EXPECT_THAT(shown(R"({"target": "SIZE"})"), HasSubstr("columns 1 and 2 are both named"));
  EXPECT_THAT(shown(R"({"ignore": ["4"]})"), HasSubstr("Name another with --target"));
  EXPECT_THAT(shown(R"({"features": ["4"]})"), HasSubstr("is the target"));
  EXPECT_THAT(shown(R"({"target": "z"})"),
              HasSubstr(R"(there is no column "z". The columns are "Size", "size")"));
}

TEST(TableTest, ALetterThatIconvHoldsBackIsNotLostAtTheEnd) {
  EXPECT_EQ(Shown(Read("y,c\n1,cat\n2,dog", {.encoding = "cp1258"}, R"({"target": "y"})")),
            "c: cat dog; y: 1 2");
}

TEST(TableTest, ALongCellOrRowIsBlamedOnItsOwnLine) {
  const std::string cell((1 << 20) + 1, 'x');
  std::string rest;
  for (int row = 0; row < 50'000; ++row) rest += "a,b,1\n";
  EXPECT_THAT(Read("c,d,y\na,b,1\na," + cell + ",2\n" + rest), FailsWith("line 3: a cell is over"));
  EXPECT_THAT(Read("c,d,y\na,b,1\n\"a\nb\"," + cell + ",2\n" + rest),
              FailsWith("line 4: a cell is over"));
  EXPECT_THAT(Read("c,d,y\na,b,1\na," + cell.substr(1) + ",2\n" + rest), IsOk());
  std::string row;
  for (int count = 0; count < 17; ++count) row += cell.substr(1) + ",";
  EXPECT_THAT(Read("c,d,y\na,b,1\n" + row, {.delimiter = ','}),
              FailsWith("line 3: the row is over the limit of 16 MiB"));
}

}  // namespace
}  // namespace kgp
