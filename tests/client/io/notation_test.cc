#include <gmock/gmock.h>

#include "client/io/dates.h"
#include "client/io/numbers.h"
#include "tests/client/io/read_table.h"

namespace kgp {
namespace {

using testing::HasSubstr;

TEST(NotationTest, AmountsAsSpreadsheetsWriteThem) {
  const auto expect = [](char mark, double number, std::initializer_list<const char*> texts) {
    for (const char* text : texts)
      EXPECT_EQ(ParseAmount(text, mark).value_or(Amount{}).number, number) << text;
  };
  expect('.', 1234567.5,
         {"1,234,567.5", "12,34,567.5", "1'234'567.50", "1 234 567.5", "$1,234,567.50",
          "CHF 1234567.5"});
  expect(',', 1234567.5, {"1.234.567,5", "1\u202f234\u202f567,5\u00a0€", "1,2345675E+06"});
  expect('.', -3.5, {"-$3.50", "$-3.5", "($3.50)", "$ (3.50)", "\u22123.5", "-3.5 %"});
  for (const char* text : {"1,23", "0,123", "1234,567", "1,234,56", "1,234 567", "$", "--3", "$3€",
                           "3 kg", "(3", "1.2.3", "7,770e1"})
    EXPECT_EQ(ParseAmount(text, '.'), std::nullopt) << text;
  for (const char* text : {"1.5", "1,", "1,2,3", "7.770E+01"})
    EXPECT_EQ(ParseAmount(text, ','), std::nullopt) << text;
}

TEST(NotationTest, DatesBecomeDays) {
  const auto expect = [](double days, std::initializer_list<const char*> texts) {
    for (const char* text : texts) EXPECT_EQ(ParseDate(text, DateOrder::kDayFirst), days) << text;
  };
  expect(19'753, {"2024-01-31", "2024/1/31", "31.01.2024", "31.01.24", "31/1/2024", "31-01-24",
                  "31-Jan-24", "31 January 2024", "Jan 31, 2024", "2024-01-31 00:00:00.000"});
  expect(19'753.75, {"2024-01-31 18:00", "2024-01-31T18", "2024-01-31T18:00:00Z",
                     "2024-01-31T20:00:00+02:00", "31/01/2024 6:00 PM", "2024-01-31 18:00:00 UTC"});
  expect(19'723, {"2024-01", "January 2024"});
  for (const char* text :
       {"2023-02-29", "2024-13-01", "1/31/2024", "2024-01-31x", "Room 2024", "1.2.10", "12:30"})
    EXPECT_EQ(ParseDate(text, DateOrder::kDayFirst), std::nullopt) << text;
}

TEST(NotationTest, TheDecimalMarkComesFromAllColumnsAndAllRows) {
  EXPECT_EQ(Shown(Read("a;y\n1.234;2,5\n")), "a: 1234; y: 2.5");
  EXPECT_EQ(Shown(Read("a,y\n\"1,234\",2.5\n")), "a: 1234; y: 2.5");
  EXPECT_EQ(Shown(Read("a,y\n1.234,2\n")), "a: 1.234; y: 2");
  EXPECT_EQ(Shown(Read("a;b;y\n1,234;0,5;2\n", {}, R"({"ignore": ["b"]})")), "a: 1.234; y: 2");
  std::string late = "a;y\n1.234;1\n";
  for (int row = 0; row < 5000; ++row) late += "7;1\n";
  EXPECT_EQ(Read(late + "7;1,5\n").value().columns[0].values[0], 1234);
  EXPECT_THAT(Shown(Read(late)), HasSubstr("line 2, column \"a\": \"1.234\" may be 1.234 or 1234"));
  EXPECT_THAT(Shown(Read("a,y\n\"1,234\",2\n")), HasSubstr("Pass --decimal"));
  EXPECT_EQ(Shown(Read("a,y\n\"1,234\",2\n", {.decimal_mark = ','})), "a: 1.234; y: 2");
  EXPECT_THAT(Shown(Read("a;y\n1,5;2,5\n1.5;3\n")),
              HasSubstr("line 3, column \"a\": \"1.5\" is not a number with a decimal comma"));
}

TEST(NotationTest, SoDoesTheOrderInDates) {
  EXPECT_EQ(Shown(Read("d,y\n02/01/1970,1\n13/01/1970,2\n")), "d: 1 12; y: 1 2");
  EXPECT_EQ(Shown(Read("d,e,y\n2/1/70,1/13/70,1\n")), "d: 31; e: 12; y: 1");
  EXPECT_EQ(Shown(Read("d,y\n01/01/1970,1\n")), "d: 0; y: 1");
  EXPECT_THAT(Shown(Read("d,y\n03/04/2024,1\n")), HasSubstr("Pass --date-order"));
  EXPECT_THAT(Shown(Read("d,y\n24-01-31,1\n")), HasSubstr("Pass --date-order"));
  EXPECT_EQ(Shown(Read("d,y\n02/01/1970,1\n", {.date_order = DateOrder::kMonthFirst})),
            "d: 31; y: 1");
  EXPECT_THAT(Shown(Read("d,y\n13/01/2024,1\n01/13/2024,2\n")), HasSubstr("line 3"));
}

TEST(NotationTest, AColumnHasOneUnit) {
  EXPECT_EQ(Shown(Read("a,y\n14.3%,3\n0,$4\n")), "a: 0.143 0; y: 3 4");
  EXPECT_THAT(Shown(Read("a,y\n1,$3\n2,€4\n")), HasSubstr("is in €, but the column is in $"));
  const std::string mixed = "a,y\n50,1\n12%,2\n";
  EXPECT_THAT(Shown(Read(mixed)), HasSubstr("Pass --percent"));
  EXPECT_EQ(Shown(Read(mixed, {.percent = Percent::kWhole})), "a: 0.5 0.12; y: 1 2");
  EXPECT_EQ(Shown(Read(mixed, {.percent = Percent::kFraction})), "a: 50 0.12; y: 1 2");
}

}  // namespace
}  // namespace kgp
