#include "client/io/workbook.h"

#include <gmock/gmock.h>

#include "client/io/workbook_styles.h"
#include "common/base/files.h"
#include "tests/client/io/read_table.h"
#include "tests/client/io/workbook_files.h"

namespace kgp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string SampleBytes(const std::string& name) {
  return ReadFile(KGP_SOURCE_DIR "/tests/samples/tables/" + name, 1 << 20).value();
}

// The content tells what a file is, so these are named t.csv too.
std::string ShownSheet(const std::string& name, const std::string& sheet,
                       const std::string& table_spec = "{}") {
  return Shown(Read(SampleBytes(name), {.sheet = sheet}, table_spec));
}

Frame SampleFrame(const std::string& name, const std::string& sheet = "") {
  return ReadWorkbook(KGP_SOURCE_DIR "/tests/samples/tables/" + name, {.sheet = sheet}).value();
}

TEST(Workbook, GivesTheSameValuesAsCsv) {
  const std::string expected = ShownSheet("houses.csv", "");
  ASSERT_THAT(expected, HasSubstr("Köln"));
  for (const char* name : {"houses.xlsx", "houses-1904.xlsx", "houses.ods"})
    EXPECT_EQ(ShownSheet(name, ""), expected) << name;
}

TEST(Workbook, SkipsTitlesNotesAndATotalWithNoLabel) {
  for (const char* name : {"houses-1904.xlsx", "houses.ods"}) {
    const Frame frame = SampleFrame(name);
    EXPECT_EQ(frame.layout.header_line, 3U) << name;
    EXPECT_EQ(frame.lines.front(), 4U) << name;
    EXPECT_EQ(frame.footer_line, 64U) << name;
    EXPECT_THAT(frame.left_out, ElementsAre(64)) << name;
    EXPECT_THAT(frame.description, HasSubstr("\"Sales\"")) << name;
  }
}

TEST(Workbook, KeepsTypesAndTheStoredValuesOfFormulas) {
  for (const char* name : {"cells.xlsx", "cells.ods"}) {
    EXPECT_EQ(ShownSheet(name, "types", R"({"target": "twice"})"),
              "day: 1 2 3; clock: 9000 12600 16200; span: 86400 129600 172800; rate: 0.02 0.03 "
              "0.04; cost: 2 3 4; open: 0 1 0; zip: 02132 02133 02134; word: a  2 a  3 a  4; gap: "
              "1 nan nan; twice: 4 6 8")
        << name;
    const Frame frame = SampleFrame(name, "Types");
    EXPECT_EQ(frame.columns[0].kind, FrameColumn::Kind::kDates) << name;
    EXPECT_EQ(frame.columns[1].unit, "s") << name;
    EXPECT_EQ(frame.columns[3].unit, "%") << name;
    EXPECT_EQ(frame.columns[5].kind, FrameColumn::Kind::kBooleans) << name;
    EXPECT_THAT(frame.description, HasSubstr("hidden rows")) << name;
  }
}

TEST(Workbook, AMergedCellStandsForEachOfItsRows) {
  for (const char* name : {"cells.xlsx", "cells.ods"}) {
    EXPECT_EQ(ShownSheet(name, "Merged"),
              "town: Ayr Ayr Rye Rye Rye; area: 1 2 3 3 3; rooms: 1 2 3 3 3")
        << name;
  }
}

TEST(Workbook, ListsItsSheetsIfTheChoiceIsOpen) {
  for (const char* name : {"cells.xlsx", "cells.ods"}) {
    EXPECT_EQ(ShownSheet(name, ""),
              R"(t.csv: 2 sheets have data: "Types", "Merged". Name one with --sheet)");
    EXPECT_THAT(ShownSheet(name, "Typos"), HasSubstr(R"(one of "Types", "Merged", "Errors")"));
  }
}

TEST(Workbook, AnErrorCellIsRefusedUnlessItIsCalledMissing) {
  for (const char* name : {"cells.xlsx", "cells.ods"}) {
    EXPECT_THAT(ShownSheet(name, "Errors"),
                HasSubstr(R"(column "ratio": cell B3 has the error "#DIV/0!")"));
    EXPECT_EQ(Shown(Read(SampleBytes(name), {.missing = {"#DIV/0!"}, .sheet = "Errors"},
                         R"({"target": "x"})")),
              "ratio: 1 nan 0.5; x: 1 0 2");
  }
}

TEST(Workbook, AFormulaWithNoStoredValueIsRefusedIfItsColumnIsUsed) {
  EXPECT_THAT(ShownSheet("cells-uncomputed.xlsx", "Errors"),
              HasSubstr("cell B2 has a formula with no stored value"));
  EXPECT_THAT(ShownSheet("zeros.xlsx", ""),
              HasSubstr("cell B2 has a formula with no stored value"));
  EXPECT_EQ(
      ShownSheet("cells-uncomputed.xlsx", "Types", R"({"features": ["day"], "target": "cost"})"),
      "day: 1 2 3; cost: 2 3 4");
  EXPECT_EQ(Shown(Read(Xlsx("'x|'y\n1|A2-1=0\n2|A3-2=0\n"))), "x: 1 2; y: 0 0");
}

TEST(Workbook, NumbersKeepTheirValuesBesideNumbersTypedAsText) {
  EXPECT_EQ(Shown(Read(Xlsx("'x|'y\n1.234|1\n'2,5|2\n-0.05|3\n'n/a|4\n1e-30|5\n"))),
            "x: 1.234 2.5 -0.05 nan 1e-30; y: 1 2 3 4 5");
  EXPECT_THAT(Shown(Read(Xlsx("'x|'y\n1|1\n2|2\n'3O|3\n4|4\n"))), HasSubstr("line 4"));
}

TEST(Workbook, ARowOfUnitsIsSkipped) {
  EXPECT_EQ(Shown(Read(Xlsx("'x|'y\n'kg|'m\n1|2\n3|5\n4|1\n"))), "x: 1 3 4; y: 2 5 1");
}

TEST(Workbook, ASubtotalIsNoRow) {
  const std::string book = Xlsx("'x|'y\n1|1\n2|2\n|SUM(B2:B3)=3\n4|SUM(A2:A5)=7\n");
  EXPECT_THAT(Shown(Read(book)), HasSubstr("cell B4 is a total of the rows above it"));
  EXPECT_EQ(Shown(Read(book, {.keeps_all_rows = true})), "x: 1 2 nan 4; y: 1 2 3 7");
}

TEST(Workbook, AMedianIsATotalAndARunningNumberIsNot) {
  EXPECT_EQ(Shown(Read(Xlsx("'x|'y\n1|1\n2|3\nMAX(A2:A3)+1=3|5\n|MEDIAN(B2:B4)=3\n"))),
            "x: 1 2 3; y: 1 3 5");
}

TEST(Workbook, APlainTwelveAmongPercentagesIsInDoubt) {
  const auto book = [](const char* plain) {
    return Ods(fmt::format(R"(
      <table-row><table-cell><p>x</p></table-cell><table-cell><p>y</p></table-cell></table-row>
      <table-row><table-cell o:value-type="percentage" o:value="0.5"/><table-cell><p>1</p></table-cell></table-row>
      <table-row><table-cell o:value-type="float" o:value="{}"/><table-cell><p>2</p></table-cell></table-row>)",
                           plain));
  };
  EXPECT_EQ(Shown(Read(book("0.12"))), "x: 0.5 0.12; y: 1 2");
  EXPECT_THAT(Shown(Read(book("12"))), HasSubstr("--percent"));
  EXPECT_EQ(Shown(Read(book("12"), {.percent = Percent::kWhole})), "x: 0.5 0.12; y: 1 2");
}

TEST(Workbook, TheHeaderMayBeNamedOrAbsent) {
  const std::string book = Xlsx("\n|2019|2020\n|5.5|6\n|7|8.5\n");
  EXPECT_EQ(Shown(Read(book, {.header_line = 2})), "2019: 5.5 7; 2020: 6 8.5");
  EXPECT_EQ(Shown(Read(book, {.header_line = 0})), "column 1: 2019 5.5 7; column 2: 2020 6 8.5");
  EXPECT_THAT(Shown(Read(book, {.header_line = 9})), HasSubstr("line 9 is empty"));
}

TEST(Workbook, RepeatedRowsAndCellsOfOdsCount) {
  EXPECT_EQ(Shown(Read(Ods(R"(
      <table-row><table-cell><p>x</p></table-cell><table-cell><p>y</p></table-cell></table-row>
      <table-row number-rows-repeated="3">
        <table-cell o:value-type="float" o:value="7" number-columns-repeated="2"/></table-row>
      <table-row><table-cell o:value-type="currency" o:value="1"/>
        <table-cell o:value-type="float" o:value="2"/></table-row>
      <table-row number-rows-repeated="1048570"><table-cell number-columns-repeated="16384"/>
      </table-row>)"))),
            "x: 7 7 7 1; y: 7 7 7 2");
}

TEST(Workbook, TheNumberFormatTellsTheType) {
  using Kind = BookCell::Kind;
  const std::map<Kind, std::vector<std::string>> codes = {
      {Kind::kDate, {"dd/mm/yyyy", "mmm", "[$-409]d\\-mmm;@", "yyyy-mm-dd hh:mm:ss.000"}},
      {Kind::kSeconds, {"h:mm AM/PM", "[h]:mm", "[mm]", "mm:ss.0"}},
      {Kind::kPercent, {"0%", "0.0%;[Red]-0.0%"}},
      {Kind::kNumber,
       {"General", "@", "0.00E+00", "0\"%\"", "0.0\\%", "0 \"days\"", "0.0 m", "[Red]0",
        "#,##0 [$USD]", "_(* #,##0_)"}}};
  for (const auto& [kind, some] : codes) {
    for (const std::string& code : some) EXPECT_EQ(KindOfFormat(code), kind) << code;
  }
  EXPECT_EQ(StyledCell(59, Kind::kDate, false).value + 1, StyledCell(61, Kind::kDate, false).value);
}

TEST(Workbook, DamageIsRefusedOrChangesNothing) {
  for (const char* name : {"houses.xlsx", "houses.ods"}) {
    const std::string whole = SampleBytes(name);
    const std::string expected = Shown(Read(whole));
    EXPECT_THAT(Shown(Read(whole.substr(0, whole.size() / 2))), HasSubstr("cut short"));
    for (size_t place = 0; place < whole.size(); place += 97) {
      std::string damaged = whole;
      damaged[place] ^= 0x10;
      if (const auto table = Read(damaged); table.ok()) {
        EXPECT_EQ(Shown(table), expected) << name << " at " << place;
      }
    }
  }
}

TEST(Workbook, WhatExpandsPastTheLimitsIsRefused) {
  EXPECT_THAT(Shown(Read(XlsxOfPart("<a>" + std::string(size_t{70} << 20, ' ') + "</a>"))),
              HasSubstr("expands to over 64 MiB"));
  EXPECT_THAT(Shown(Read(XlsxOfPart("<a b='" + std::string(size_t{9} << 20, 'c') + "'/>"))),
              HasSubstr("a tag has no end"));
  EXPECT_THAT(Shown(Read(XlsxOfPart(R"(<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>)"))),
              HasSubstr("document type"));
  EXPECT_THAT(Shown(Read(Ods(R"(<table-row number-rows-repeated="1000000"><table-cell
      o:value-type="float" o:value="7" number-columns-repeated="1000"/></table-row>)"))),
              HasSubstr("over 20,000,000 cells"));
  std::string rows = R"(<row><c r="XFD1"><v>1</v></c></row>)";
  for (int row = 0; row < 2000; ++row) rows += "<row><c><v>1</v></c></row>";
  EXPECT_THAT(Shown(Read(XlsxOfPart("<a>" + rows + "</a>"))), HasSubstr("reach to XFD1"));
}

}  // namespace
}  // namespace kgp
