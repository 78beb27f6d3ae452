#include <algorithm>
#include <cmath>

#include <absl/strings/str_split.h>

#include "client/output/text_layout.h"
#include "tests/end_to_end/sales_fixture.h"

namespace kgp {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class ReasonsTest : public SalesFixture {
 protected:
  static double SumOf(const nlohmann::json& line) {
    double sum = line["base"];
    for (const nlohmann::json& contribution : line["contributions"])
      sum += contribution.get<double>();
    return sum;
  }
};

TEST_F(ReasonsTest, TheFirstScreenSaysWhatWasPlantedAndSubmitEndsWithIt) {
  const Ending submitted = Client(fit);
  const std::string screen = Client({"explain", "m.kgp"}).out;
  EXPECT_THAT(screen, testing::StartsWith("A model of price, from 400 rows and 5 columns\n"));
  EXPECT_THAT(screen,
              ContainsRegex(
                  R"(area +[0-9]+%  rises from \$18,[0-9]00 at 5[0-9] to \$3[12],[0-9]00 at 14)"));
  EXPECT_THAT(screen, ContainsRegex("age +[0-9]+%  falls from"));
  EXPECT_THAT(screen, ContainsRegex("garden +[0-9]+%  [^\n]* if false, but [^\n]* if true"));
  EXPECT_THAT(screen,
              ContainsRegex("Interactions\n  (area at [^\n]* garden|garden at [^\n]* area)"));
  EXPECT_THAT(screen, ContainsRegex("In town, (Ash and Elm|Elm and Ash) behave alike"));
  EXPECT_THAT(screen, ContainsRegex("area, by [0-9.]+: [0-9]+% similar"));
  EXPECT_THAT(screen, testing::Not(HasSubstr("luck")));
  EXPECT_THAT(submitted.out, HasSubstr(screen + "\n   "));
  EXPECT_THAT(submitted.out, testing::Not(HasSubstr("ridge")));
  EXPECT_THAT(Client({"explain", "m.kgp", "--formula"}).out,
              testing::AllOf(HasSubstr("similarity"), HasSubstr("luck")));
}

TEST_F(ReasonsTest, TheFirstScreenFitsAnyTable) {
  // Wide, with long names and labels that all matter, and gaps.
  Random random = TestRandom(1);
  const std::string padding(70, 'x');
  std::string text;
  for (int column = 0; column < 30; ++column) text += fmt::format("{} {},", padding, column);
  text += padding + '\n';
  for (int row = 0; row < 300; ++row) {
    size_t sum = 0;
    for (int column = 0; column < 30; ++column) {
      const size_t value = random.Below(8);
      sum += value * (1 + (sum % 2));
      text += value == 7        ? ","
              : column % 2 == 0 ? fmt::format("{}e12,", value)
                                : fmt::format("{} {},", padding, value);
    }
    text += fmt::format("{}{}\n", padding, sum / 40);
  }
  folder.Write("wide.csv", text);
  ASSERT_THAT(Client({"submit", "wide.csv", "--preset", "svm", "--out", "m.kgp"}), ExitsWith(0));
  const Words lines = absl::StrSplit(Client({"explain", "m.kgp"}).out, '\n');
  EXPECT_THAT(lines.size() - 1, testing::AllOf(testing::Ge(30U), testing::Le(40U)));
  for (const std::string& line : lines) EXPECT_LE(Characters(line), kTextWidth) << line;
}

TEST_F(ReasonsTest, ContributionsAddUpAndFindThePlantedTerms) {
  ASSERT_THAT(Client(fit), ExitsWith(0));
  folder.Write(
      "two.csv",
      "area,age,garden,town,luck\n100,0,true,Ash,5\n100,70,true,Ash,900\n\n100,,true,=Fir,5\n");
  const Words predict = {"predict", "m.kgp", "two.csv", "--contributions", "--reasons", "5"};
  const std::vector<nlohmann::json> lines = Client(predict + Words{"--json"}).Lines("prediction");
  for (const size_t row : {0, 1, 3}) {
    EXPECT_NEAR(SumOf(lines.at(row)), lines.at(row)["prediction"], 1e-6);
    EXPECT_NEAR(lines.at(row)["contributions"]["luck"], 0, 60);
  }
  EXPECT_NEAR(lines[0]["contributions"]["age"].get<double>() -
                  lines[1]["contributions"]["age"].get<double>(),
              50 * 70, 300);
  EXPECT_NEAR(lines[0]["contributions"]["town"], 2000, 300);
  EXPECT_THAT(lines[0]["reasons"][0]["text"],
              ContainsRegex(R"(^garden is true, which adds \$[45],[0-9]+$)"));
  EXPECT_TRUE(lines[2]["contributions"].is_null());
  EXPECT_THAT(lines[3].dump(),
              testing::AllOf(HasSubstr("age is missing"), HasSubstr("town is =Fir")));

  const Words csv = absl::StrSplit(Client(predict).out, '\n');
  EXPECT_THAT(
      csv[0],
      testing::StartsWith(
          "prediction,base,c_area,c_age,c_garden,c_town,c_luck,contributions_error,reason_1,"));
  EXPECT_EQ(csv[3], std::string(std::ranges::count(csv[0], ','), ','));
  EXPECT_THAT(
      Client({"explain", "m.kgp", "two.csv", "--neighbours", "1"}).out,
      testing::MatchesRegex(
          "Line 2: predicted [^\n]*\n  A typical row gets [^\n]*\n    garden +true +adds .*"
          "line [0-9]+: sale-1-[0-9]+, 9[0-9]% similar, has price [^\n]*\n +agrees in garden.*"));
}

TEST_F(ReasonsTest, ForClassesTheyAddUpToTheLogOdds) {
  for (const size_t classes : {2, 3}) {
    folder.Write("classes.csv", AsCsv(InClasses(rows, classes)));
    ASSERT_THAT(Client({"submit", "classes.csv", "--task", "classification", "--effort", "quick",
                        "--out", "m.kgp", "--force"}),
                ExitsWith(0));
    const auto lines =
        Client({"predict", "m.kgp", "t.csv", "--contributions", "--probabilities", "--json"})
            .Lines("prediction");
    ASSERT_EQ(lines.size(), rows.count());
    for (const nlohmann::json& line : lines) {
      EXPECT_EQ(line["log_odds_of"], classes == 2 ? nlohmann::json("1") : line["prediction"]);
      double rest = 0;
      for (const auto& [label, probability] : line["probabilities"].items())
        rest += label == line["log_odds_of"].get<std::string>() ? 0 : probability.get<double>();
      EXPECT_NEAR(
          SumOf(line),
          std::log(line["probabilities"][line["log_odds_of"].get<std::string>()].get<double>() /
                   rest),
          1e-6);
    }
  }
}

TEST_F(ReasonsTest, AColumnThatTheModelDoesNotUseIsNotAskedFor) {
  const Words with = {"submit", "t.csv", "--out", "m.kgp", "--force", "--measure"};
  ASSERT_THAT(Client(with + Words{"(ridge 0.01 (decay (sum (scale [1 0 1] (sqrgap value)))))"}),
              ExitsWith(0));
  folder.Write("all.csv", "f1,f2,f3\n0.5,1e9,1\n");
  folder.Write("used.csv", "f3,f1\n1,0.5\n");
  const Ending whole = Client({"predict", "m.kgp", "all.csv", "--contributions"});
  EXPECT_THAT(whole.out, ContainsRegex("\n([^,]+,){3}0,"));
  const Ending used = Client({"predict", "m.kgp", "used.csv", "--contributions"});
  EXPECT_EQ(used.out, whole.out) << used.err;
  EXPECT_THAT(Client({"explain", "m.kgp", "used.csv"}), ExitsWith(0));
  folder.Write("few.csv", "f1,other\n1,0.5\n2,3\n");
  EXPECT_THAT(Client({"predict", "m.kgp", "few.csv"}), ExitsWith(2, "\"f3\""));

  ASSERT_THAT(Client(with + Words{"(ridge 1 (gain 0 noise))"}), ExitsWith(0));
  EXPECT_EQ(Predict("m.kgp", "few.csv").size(), 2U);
  EXPECT_THAT(Client({"explain", "m.kgp"}).out, HasSubstr("every row gets the same prediction"));
  EXPECT_THAT(Client({"report", "m.kgp", "--out", "r.html"}), ExitsWith(0));
}

}  // namespace
}  // namespace kgp
