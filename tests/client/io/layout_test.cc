#include <gmock/gmock.h>

#include "tests/client/io/read_table.h"

namespace kgp {
namespace {

using testing::HasSubstr;
using Cases = std::vector<std::pair<std::string, std::string>>;

TEST(LayoutTest, EveryWayToSaveTheSameTableReadsTheSame) {
  for (const char* text : {
           "a,y\n1.5,2\n-3,40\n",
           "a,y\n1.5,2\n-3,40",
           "a,y\r\n1.5,2\r\n-3,40\r\n",
           "a,y\r1.5,2\r-3,40\r",
           "\xEF\xBB\xBF\"a\",\"y\"\n\"1.5\",\" 2\"\n-3,40\n",
           " a , y \n +1.5 , 2.\n-3.0,4E1\n",
           "\na,y\n\n1.5,2\n,\n-3,40\n \n,\n",
           "a;y\n1,5;2\n-3;40\n",
           "\"a\";\"y\"\n1.5;2\n-3;40\n",
           "sep=;\na;y\n1,5;2\n-3;40\n",
           "a\ty\n1,5\t2\n-3\t40\n",
           "a|y\n1.5|2\n-3|40\n",
           "   a \t y\n 1.5    2 \n  -3   40\n\n",
           "a,y\n\"1,5\",2\n-3,40\n",
           "a,y\n1.5,2,\n-3,40,\n",
           "a,y,\n1.5,2\n-3,40\n",
           "Sales in \"Q1\"\na,y\n1.5,2\n-3,40\n",
           "Sales,\n,\na,y\n1.5,2\n-3,40\n",
           "Source,the lab\n\na,y\n1.5,2\n-3,40\n",
           "# made by us, today\na,y\n1.5,2\n-3,40\n",
           "a,y\n1.5,2\na,y\n-3,40\n",
           "a,y\n1.5,2\n7,\n8,NA\n-3,40\nTotal:,42\n",
           "a,y\n1.5,2\n-3,40\nTotal,42\nAverage,21\n\nSource: the lab,\n",
           "a,y\n1.5,2\n-3,40\n(2 rows)\n",
           "Date,2024-01-31\na,y\n1.5,2\n-3,40\n",
       }) {
    EXPECT_EQ(Shown(Read(text)), "a: 1.5 -3; y: 2 40") << text;
  }
}

TEST(LayoutTest, CommentsUnitsAndRulesAreNoRows) {
  std::string long_comment;
  for (int line = 0; line < 500; ++line) long_comment += "# one, of many\n";
  for (const std::string& text : std::vector<std::string>{
           "# a,y\n1.5,2\n-3,40\n",
           "# Sales\n# a,y\n1.5,2\n-3,40\n",
           "#a,y\n1.5,2\n-3,40\n",
           "# made today\n# a y\n1.5 2\n-3 40\n",
           "#a y\n#m kg\n1.5 2\n-3 40\n",
           "# a y\n# m kg\n# ---\n1.5 2\n-3 40\n",
           "# we said, \"hello\na,y\n1.5,2\n# 9,9\n#eight\n# a \"b\" c, \"d\n-3,40\n# end\n",
           fmt::format("{0}a,y\n1.5,2\n{0}-3,40\n", long_comment),
           "a,y\nm,kg\n1.5,2\n-3,40\n",
           "a;y\n;[t per head]\n1,5;2\n-3;40\n",
           "a y\n  degC\n1.5 2\n-3 40\n",
           "a  y\n-----\n1.5 2\n-3 40\n-----\n",
           "=== ===\na y\nm/s %\n=== ===\n1.5 2\n-3 40\n=== ===\n",
           "Site at 51N 3W\na y\nmm days\n1.5 2\n-3 40\n",
       }) {
    EXPECT_EQ(Shown(Read(text)), "a: 1.5 -3; y: 2 40") << text.substr(0, 80);
  }
  EXPECT_EQ(Shown(Read("# a y\n1.5 2\n-3 40\n", {.header_line = 1})), "a: 1.5 -3; y: 2 40");
  for (const char* text : {"# Use freely\n# as you like\n#\n1.5 2\n-3 40\n",
                           "# 7 8\n1.5 2\n-3 40\n", "# Source: us\n1.5 2\n-3 40\n"})
    EXPECT_EQ(Shown(Read(text)), "column 1: 1.5 -3; column 2: 2 40") << text;
}

TEST(LayoutTest, AHashOrAQuoteMayBePartOfACell) {
  for (const auto& [text, shown] : Cases{
           {"c,y\n#F00,1\n# 2,2\n#0F0,3\n", "c: #F00 # 2 #0F0; y: 1 2 3"},
           {"#,y\n5,1\n#N/A,2\n", "#: 5 nan; y: 1 2"},
           {"# a y\n1 5 6\n2 7 8\n3 9 1\n", "#: 1 2 3; a: 5 7 9; y: 6 8 1"},
           {"Sales\n# a,,y\n5,1,2\n", "a: 5; column 2: (unnamed); y: 2"},
           {"# of rooms,y\n5,1\n6,2\n", "# of rooms: 5 6; y: 1 2"},
           {"c,y\npipe 12\",1\n\"nail, 2\"\"\",2\na \"b\" c,3\n",
            "c: pipe 12\" nail, 2\" a \"b\" c; y: 1 2 3"},
       }) {
    EXPECT_EQ(Shown(Read(text)), shown) << text;
  }
  for (const char* flaw : {"#DIV/0!", "####", "#NAME?", "#105"})
    EXPECT_THAT(Shown(Read(fmt::format("a,y\n1,2\n{},3\n4,5\n", flaw))), HasSubstr("line 3"))
        << flaw;
}

TEST(LayoutTest, ALastAverageIsAFooterUnlessItIsALabel) {
  for (const auto& [text, shown] : Cases{
           {"c,y\na,1\na,3\nAverage,2\nMax,3\n", "c: a a; y: 1 3"},
           {"c,y\nAverage,1\nb,3\nAverage,2\nTotal,6\n", "c: Average b Average; y: 1 3 2"},
           {"c,y\nb,3\nAverage,1\nAverage,2\n", "c: b Average Average; y: 3 1 2"},
       }) {
    EXPECT_EQ(Shown(Read(text)), shown) << text;
  }
}

TEST(LayoutTest, ANumberTooSmallForADoubleIsZero) {
  EXPECT_EQ(Shown(Read("x,y\n1e-999,1\n2,2\n3,3\n")), "x: 0 2 3; y: 1 2 3");
}

TEST(LayoutTest, TextAfterAClosingQuoteHidesNoLaterLine) {
  EXPECT_EQ(Shown(Read("\"Sales\" of 2024\n\nw,x,y\n1,2,3\n4,5,6\n")), "w: 1 4; x: 2 5; y: 3 6");
  EXPECT_THAT(Read("c,x,y\n\"oak\"s,1,2\nelm,2,3\nelm,3,3\n"), FailsWith("line 2: a quote is out"));
}

TEST(LayoutTest, CaseCountsWhereItIsAllThatTellsLabelsApart) {
  EXPECT_EQ(Shown(Read("c,y\nAA,1\nAa,2\naa,3\nAa,4\n")), "c: AA Aa aa Aa; y: 1 2 3 4");
}

TEST(LayoutTest, YearsAreNamesUnderAPreambleOfFewerCells) {
  for (const char* preamble : {"Source,us,\n\nUpdated,2020-01-01,\n\n", "Source,us,,\n"}) {
    EXPECT_EQ(
        Shown(Read(std::string(preamble) + "land,code,2016,2017\nA,a,5,9\nB,b,7,3\nC,c,1,2\n")),
        "land: A B C; code: a b c; 2016: 5 7 1; 2017: 9 3 2");
  }
}

TEST(LayoutTest, NamesAreFoundMadeUpOrToldApart) {
  for (const auto& [text, shown] : Cases{
           {"1,5;2,5\n3;4\n", "column 1: 1.5 3; column 2: 2.5 4"},
           {"Trial\n9 \"a b\" 2\n? \"\" 4\n", "column 1: 9 nan; column 2: a b ; column 3: 2 4"},
           {"5,,\n6,1,2\n7,3,9\n", "column 1: 6 7; column 2: 1 3; column 3: 2 9"},
           {"Area, m2;Price, EUR\n1,5;2,5\n3,5;4,5\n", "Area, m2: 1.5 3.5; Price, EUR: 2.5 4.5"},
           {"home town,y\nNew York,1\nSan Jose,2\n", "home town: New York San Jose; y: 1 2"},
           {"Year,2024,,\nt,a,b,y\nx,1,2,3\n", "t: x; a: 1; b: 2; y: 3"},
           {"town,2019,2020\nA,5,9\nB,7,3\n", "town: A B; 2019: 5 7; 2020: 9 3"},
           {"a,a,a (2),y\n1,2,3,4\n", "a: 1; a (3): 2; a (2): 3; y: 4"},
           {",a,y,\n0,1,2,\n", "column 1: (id); a: 1; column 4: (unnamed); y: 2"},
           {"a y\n\"1\" 5 6\n\"2\" 7 8\n\"3\" 9 1\n", "column 1: (id); a: 5 7 9; y: 6 8 1"},
           {"t,y\nx,1\nTotal,2\nx,3\nTotal,4\n", "t: x Total x Total; y: 1 2 3 4"},
       }) {
    EXPECT_EQ(Shown(Read(text)), shown) << text;
  }
}

TEST(LayoutTest, AnotherDelimiterInsideTheCellsDoesNotWin) {
  for (const auto& [text, shown] : Cases{
           {"t;u;y, EUR\nBonn;flat;3,86\nUlm;loft;4,5\n",
            "t: Bonn Ulm; u: flat loft; y, EUR: 3.86 4.5"},
           {"t\tu\ty\nBonn\tIT\t1,200.5\nUlm\tHR\t1,300.5\n",
            "t: Bonn Ulm; u: IT HR; y: 1200.5 1300.5"},
           {"a;2,5\nb;3,1\n", "column 1: a b; column 2: 2.5 3.1"},
           {"t,u,y\na|1|2|x,u,2.5\nb|3|4|x,v,3\n", "t: a|1|2|x b|3|4|x; u: u v; y: 2.5 3"},
       }) {
    EXPECT_EQ(Shown(Read(text)), shown) << text;
  }
}

TEST(LayoutTest, NumbersMayBeNames) {
  const auto under = [](std::string text, std::string_view start) {
    for (int row = 0; row < 12; ++row)
      text += fmt::format("{}{},{}.5\n", start, row * 7 % 12, row % 5);
    return Shown(Read(text));
  };
  EXPECT_THAT(under("town,2000,2015\n", "A,"), HasSubstr("; 2015: 0.5 1.5"));
  EXPECT_THAT(under("town,400.5,410.7\n", "A,"), HasSubstr("; 410.7: 0.5 1.5"));
  EXPECT_THAT(under("400,420\n", ""), HasSubstr("Pass --header-line 1"));
  EXPECT_THAT(under("rare,3,1\n", "A,"), HasSubstr("Pass --header-line 1"));
  EXPECT_THAT(under("<0.1,2.5,4\n", "1,"), HasSubstr("Pass --header-line 1"));
  EXPECT_THAT(under("A,NA,?\n", "A,"), HasSubstr("; column 3: 0.5 1.5"));
  EXPECT_EQ(Shown(Read(",0,1\n0,5,2\n1,3,3\n2,8,1\n")), "column 1: (id); 0: 5 3 8; 1: 2 3 1");
}

TEST(LayoutTest, WhatMayBeReadInTwoWaysNamesTheFlagThatSettlesIt) {
  const std::string numbered = "0,1,2\n5,9,4\n";
  EXPECT_THAT(Shown(Read(numbered)), HasSubstr("Pass --header-line 1 if they are names"));
  EXPECT_EQ(Shown(Read(numbered, {.header_line = 1})), "0: 5; 1: 9; 2: 4");
  EXPECT_EQ(Shown(Read(numbered, {.header_line = 0})),
            "column 1: 0 5; column 2: 1 9; column 3: 2 4");
  // Decimal commas with no quotes.
  EXPECT_THAT(Shown(Read("a,y\n1,5,2\n7,5,3\n4,5,4\n")), HasSubstr("line 2: the row has 3 cells"));
  EXPECT_THAT(Shown(Read("a,y\nx,z\n1,2\n3,4\n")), HasSubstr("line 2, column \"a\": \"x\""));
  EXPECT_EQ(Shown(Read("b,c\na,y\n1,2\n", {.header_line = 2})), "a: 1; y: 2");
}

TEST(LayoutTest, ErrorsNameThePlaceAndTheCause) {
  using std::string_literals::operator""s;
  for (const auto& [text, message] : Cases{
           {"", "t.csv is empty"},
           {"a,y\n1,2\n3\n", "t.csv, line 3: the row has 1 cell, but the header on line 1 has 2"},
           {"a,y\r\n\r\n1,2,3\r\n", "line 3: the row has 3 cells"},
           {"a,y\n1,2\n3,\"4\"5\n", "line 3: a quote is out of place"},
           {"a,y\n1,2\n3,4\"\n", R"(line 3, column "y": "4"" is not a finite number)"},
           {"a,y\n1,\"2\n3,4\n", "line 2: a quote is never closed"},
           {"a\n1\n2\n", "no feature beside the target"},
           {"gr\xf6sse,y\n1,2\n", "--encoding"},
           {"a,y\ngr\xfcn,2\n", "--encoding"},
           {"\xff\xfe"
            "a\0,\0y\0"s,
            "--encoding"},
           {"PK\x03\x04...", "an .xlsx or .ods workbook"},
           {"PAR1\x15...", "a Parquet file"},
           {"\x1f\x8b\x08\0\0\0\0\0\0\x03\x4b"s, "damaged or cut short"},
           {"a,y\n\"" + std::string(3 << 20, 'x'), "over the limit of 1 MiB"},
           {"a,y\n" + std::string(200'000, ','), "over the limit of 100,000 cells"},
       }) {
    EXPECT_THAT(Shown(Read(text)), HasSubstr(message));
  }
}

TEST(LayoutTest, ACharacterMayStraddleTwoBlocksInAnyEncoding) {
  std::string text = "t,y\n";
  // Five bytes a row, of which two are one character.
  for (int row = 0; row < 120'000; ++row) text += "\x82\xa0,1\n";
  const Table table = Read(text, {.encoding = "shift_jis"}).value();
  EXPECT_EQ(table.rows(), 120'000U);
  EXPECT_THAT(table.columns[0].labels, testing::ElementsAre("あ"));
  EXPECT_THAT(Shown(Read("t,y\n\x82", {.encoding = "shift_jis"})),
              HasSubstr("not text in the encoding"));
  EXPECT_THAT(Shown(Read("t,y\n", {.encoding = "klingon"})), HasSubstr("there is no encoding"));
}

TEST(AllRowsTest, KeepsWhatLooksLikeATotalOrTheHeaderButNoBlankLine) {
  EXPECT_EQ(Shown(Read("t,y\nx,1\n\nx,3\nTotal,4\n", {.keeps_all_rows = true})),
            "t: x x Total; y: 1 3 4");
  EXPECT_EQ(Shown(Read("1,2\n3,4\n1,2\n", {.header_line = 1, .keeps_all_rows = true})),
            "1: 3 1; 2: 4 2");
}

}  // namespace
}  // namespace kgp
