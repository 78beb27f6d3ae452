// Answers that can be acted on: ranges, quantiles, means, exposures, forecasts and thresholds.
#include <cmath>
#include <functional>
#include <numbers>

#include <absl/time/time.h>

#include "tests/end_to_end/class_fixture.h"

namespace kgp {
namespace {

using testing::AllOf;
using testing::Gt;
using testing::HasSubstr;
using testing::Lt;

class AnswersTest : public ClassFixture {
 protected:
  void Write(const std::string& name, const std::string& header, Range numbers,
             const std::function<std::string(uint32_t)>& line) const {
    std::string csv = header + '\n';
    for (const uint32_t number : IndicesIn(numbers)) csv += line(number) + '\n';
    folder.Write(name, csv);
  }

  void WriteBoth(const std::string& header, size_t count,
                 const std::function<std::string(uint32_t)>& line, size_t more = 1000) const {
    Write("t.csv", header, {0, count}, line);
    Write("new.csv", header, {count, count + more}, line);
  }

  double Exponential() { return -std::log1p(-random.Unit()); }

  double Poisson(double mean) { return kgp::Poisson(mean, random); }

  Ending Quickly(const Words& flags = {}) const { return Fit(Words{"--effort", "quick"} + flags); }

  std::vector<nlohmann::json> Answers(const Words& flags,
                                      const std::string& data = "new.csv") const {
    const Ending ending = Client(Words{"predict", "m.kgp", data, "--json"} + flags);
    EXPECT_THAT(ending, ExitsWith(0));
    return ending.Lines("prediction");
  }

  void ExpectTheExportToMatch() const {
    ASSERT_THAT(Client({"export", "m.kgp", "--out", "m.py", "--force"}), ExitsWith(0));
    const auto own = CellsOf(Client({"predict", "m.kgp", "new.csv"}).out);
    const auto exported = CellsOf(Process(folder, {KGP_TEST_PYTHON, "m.py", "new.csv"}).Wait().out);
    ASSERT_EQ(own.size(), exported.size());
    for (size_t line = 1; line < own.size(); ++line) {
      if (own[line] == exported[line]) continue;
      const double value = std::stod(own[line][0]);
      ASSERT_NEAR(std::stod(exported[line][0]), value, 1e-4 * (1 + std::abs(value)));
    }
  }

  // An hourly series with a daily cycle, whose level wanders from day to day.
  void WriteSeries() {
    double level = 0;
    WriteBoth(
        "at,y", 900,
        [&](uint32_t hour) {
          if (hour % 24 == 0) level = 6 * (random.Unit() - 0.5);
          return fmt::format(
              "{},{}",
              absl::FormatTime("%Y-%m-%d %H:%M", absl::UnixEpoch() + absl::Hours(hour),
                               absl::UTCTimeZone()),
              (10 * std::sin(hour * std::numbers::pi / 12)) + level + random.Unit());
        },
        480);
  }

  Random random = TestRandom(7);
};

TEST_F(AnswersTest, NoAnswerForACountIsNegativeAndItsQuantilesAreWhole) {
  WriteBoth("x,y", 200, [this](uint32_t) {
    const double x = 10 * random.Unit();
    return fmt::format("{},{}", x, Poisson(std::max(3 * (x - 6), 0.0)));
  });
  for (const std::string transform : {"none", "log1p"}) {
    EXPECT_EQ(Quickly({"--target-transform", transform}).Lines("data").at(0)["target_range"],
              "count");
    for (const nlohmann::json& row : Answers({"--interval", "0.9", "--quantiles", "0.1,.5"})) {
      ASSERT_GE(row["lower"], 0);
      ASSERT_TRUE(row["lower"] <= row["prediction"] && row["prediction"] <= row["upper"]);
      ASSERT_LE(row["quantiles"].at("0.1"), row["quantiles"].at("0.5"));
      ASSERT_EQ(row["quantiles"]["0.5"], std::round(row["quantiles"]["0.5"].get<double>()));
    }
    ExpectTheExportToMatch();
  }
}

TEST_F(AnswersTest, ARangeHoldsFarFromTheDataUnlessTheFlagLiftsIt) {
  Write("t.csv", "x,y", {10, 50}, [](uint32_t x) { return fmt::format("{},{}", x, x / 64.0); });
  folder.Write("new.csv", "x\n-64\n128\n");
  const Words line = {"--measure", "(ridge 1e-6 (each (dot value)))"};
  Fit(line);
  EXPECT_THAT(Predict("m.kgp", "new.csv"), testing::ElementsAre(0, 1));
  Fit(line + Words{"--target-range", "positive"});
  EXPECT_THAT(Predict("m.kgp", "new.csv"),
              testing::ElementsAre(5 / 64.0, testing::DoubleNear(2, 1e-4)));
  Fit(line + Words{"--target-range", "any"});
  EXPECT_NEAR(Predict("m.kgp", "new.csv").at(0), -1, 1e-4);
  EXPECT_THAT(Fit({"--target-range", "count"}),
              ExitsWith(2, "line 2, column \"y\": the target is"));
  EXPECT_THAT(Fit({"--target-range", "big"}), ExitsWith(2, "one of: auto, any, positive"));
}

TEST_F(AnswersTest, QuantilesFollowTheNoiseAndAgreeWithTheInterval) {
  WriteBoth("x,y", 400, [this](uint32_t) {
    const double x = 10 * random.Unit();
    return fmt::format("{},{}", x, (0.1 + x) * ((2 * random.Unit()) - 1));
  });
  Quickly();
  folder.Write("two.csv", "x\n1.9\n\"\"\n8.9\n");
  const auto lines = CellsOf(
      Client({"predict", "m.kgp", "two.csv", "--quantiles", "0.05,0.95", "--interval", "0.9"}).out);
  EXPECT_EQ(lines.at(0), (Words{"prediction", "lower", "upper", "unusual", "q0.05", "q0.95"}));
  for (const auto& [line, noise] : {std::pair{1, 2}, {3, 9}}) {
    const Words& cells = lines.at(line);
    EXPECT_NEAR((std::stod(cells[5]) - std::stod(cells[4])) / (1.8 * noise), 1, 0.25);
    EXPECT_NEAR(std::stod(cells[1]), std::stod(cells[4]), 1e-9);
  }
  EXPECT_NEAR(ScoreOn("new.csv")["coverage"], 0.9, 0.04);
  EXPECT_NEAR(Client({"score", "m.kgp", "new.csv", "--json", "--interval", "0.5"})
                  .Lines("score")
                  .at(0)["coverage"],
              0.5, 0.07);
  for (const auto& [quantiles, words] : {std::pair{"0.5,1", "not between 0 and 1"},
                                         {"0.5,.5", "has 0.5 twice"},
                                         {"0.0001", "is enough for"}})
    EXPECT_THAT(Client({"predict", "m.kgp", "new.csv", "--quantiles", quantiles}),
                ExitsWith(2, words));
}

TEST_F(AnswersTest, ARowThatLacksAnImportantNumberGetsAWideInterval) {
  Write("t.csv", "x,a,b,c,d,y", {0, 400}, [this](uint32_t number) {
    const double x = 10 * random.Unit();
    return fmt::format("{},{},{},{},{},{}", number % 36 == 0 ? "" : fmt::to_string(x), number % 7,
                       number % 11, number % 13, number % 17, x + random.Unit());
  });
  Quickly();
  folder.Write("new.csv", "x,a,b,c,d\n5,1,1,1,1\n,1,1,1,1\n");
  const std::vector<nlohmann::json> both = Answers({"--interval", "0.9"});
  const auto width = [&both](size_t row) {
    return both.at(row)["upper"].get<double>() - both[row]["lower"].get<double>();
  };
  EXPECT_GT(width(1), 4 * width(0));
}

TEST_F(AnswersTest, PredictionsOfClaimsAddUpUnderATransform) {
  WriteBoth("x,y", 1200, [this](uint32_t) {
    const double x = random.Unit();
    return fmt::format("{},{}", x, random.Chance(0.1 + (0.4 * x)) ? 1000 * Exponential() : 0);
  });
  const nlohmann::json result = Quickly({"--target-transform", "log1p"}).Result();
  EXPECT_LT(result["held_out"]["nmse"], 1.1 * result["mean_nmse"].get<double>());
  folder.Write("two.csv", "x\n0.25\n0.75\n");
  EXPECT_THAT(Predict("m.kgp", "two.csv"),
              testing::ElementsAre(testing::DoubleNear(200, 60), testing::DoubleNear(400, 80)));
  EXPECT_THAT(Client({"explain", "m.kgp", "--formula"}).out, HasSubstr("that of a mean"));
  ExpectTheExportToMatch();
}

TEST_F(AnswersTest, AnExposureScalesEveryAnswerAndSurvivesARefit) {
  WriteBoth("x,years,y", 500, [this](uint32_t) {
    const double x = random.Unit();
    const double years = 0.2 + (3 * random.Unit());
    return fmt::format("{},{},{}", x, years, Poisson(years * (1 + (4 * x))));
  });
  const Ending fitted = Quickly({"--exposure", "years", "--test", "new.csv"});
  EXPECT_EQ(fitted.Lines("data").at(0)["features"], nlohmann::json::array({"x"}));
  EXPECT_NEAR(fitted.Result()["test"]["coverage"], 0.9, 0.05);
  EXPECT_NEAR(fitted.Result()["test"]["nmse"], fitted.Result()["held_out"]["nmse"], 0.2);
  ExpectTheExportToMatch();
  folder.Write("three.csv", "x,years\n0.5,1\n0.5,3\n0.5,0\n");
  for (int round = 0; round < 2; ++round) {
    const std::vector<nlohmann::json> three = Answers({"--interval", "0.9"}, "three.csv");
    EXPECT_NEAR(three.at(0)["prediction"], 3, 0.4);
    EXPECT_DOUBLE_EQ(three.at(1)["prediction"], 3 * three[0]["prediction"].get<double>());
    EXPECT_GT(three[1]["lower"], 2);
    EXPECT_EQ(three.at(2)["upper"], 0);
    ASSERT_THAT(Client({"refit", "m.kgp", "new.csv", "--append", "--out", "r.kgp", "--force"}),
                ExitsWith(0));
    folder.Write("m.kgp", folder.Read("r.kgp"));
  }
  EXPECT_EQ(Client({"info", "m.kgp", "--json"}).Lines("info").at(0)["target_range"], "count");
  folder.Write("far.csv", "x,years\n0.5,100\n0.5,0.001\n");
  const std::vector<nlohmann::json> far =
      Answers({"--interval", "0.9", "--quantiles", "0.5"}, "far.csv");
  EXPECT_NEAR(far.at(0)["quantiles"]["0.5"], 300, 50);
  EXPECT_EQ(far.at(1)["quantiles"]["0.5"], 0);
  EXPECT_EQ(far[0]["unusual"], true);
  folder.Write("bad.csv", "x\n0.5\n");
  EXPECT_THAT(Client({"predict", "m.kgp", "bad.csv"}), ExitsWith(2, "years"));
  EXPECT_THAT(Fit({"--exposure", "years", "--weight", "x"}), ExitsWith(2, "cannot go with it"));
}

TEST_F(AnswersTest, ADateBringsTheErrorAndTheIntervalsOfAForecast) {
  WriteSeries();
  const Ending fitted = Quickly({"--test", "new.csv"});
  const nlohmann::json result = fitted.Result();
  const double error = result["test"]["nmse"];
  EXPECT_LT(result["held_out"]["nmse"], error / 3);
  EXPECT_THAT(result["later"]["nmse"].get<double>(), AllOf(Gt(error / 2), Lt(2 * error)));
  EXPECT_EQ(result["later"]["until"], "1970-02-07");
  EXPECT_GT(result["test"]["coverage"], 0.8);
  EXPECT_THAT(fitted.out, HasSubstr("worse-on-later-rows"));
  EXPECT_EQ(Client({"info", "m.kgp", "--json"}).Lines("info").at(0)["later"], result["later"]);
}

TEST_F(AnswersTest, AnotherDateOrAMistypedOneDoesNotHideTheForecastsError) {
  const auto day = [](double number) {
    return absl::FormatTime("%Y-%m-%d", absl::UnixEpoch() + absl::Hours(24 * number),
                            absl::UTCTimeZone());
  };
  double level = 0;
  Write("t.csv", "day,expiry,y", {0, 300}, [&](uint32_t number) {
    level += random.Unit() - 0.5;
    return fmt::format("{},{},{}", day(number == 7 ? 3000 : number),
                       day(4000 + (500 * random.Unit())), level);
  });
  const nlohmann::json later = Quickly().Result()["later"];
  EXPECT_EQ(later["column"], "day");
  EXPECT_EQ(later["until"], day(299));
}

TEST_F(AnswersTest, TheColumnThatOrdersTheRowsKeepsItsCycles) {
  WriteSeries();
  const Ending fitted = Quickly({"--time", "at", "--test", "new.csv"});
  EXPECT_EQ(
      fitted.Lines("data").at(0)["features"],
      nlohmann::json::array({"at", "hour(at)", "day_sine(at)", "day_cosine(at)", "weekday(at)"}));
  EXPECT_GT(fitted.Result()["test"]["r2"], 0.85);
  EXPECT_FALSE(fitted.Result().contains("later"));
  ExpectTheExportToMatch();
  EXPECT_THAT(Client({"explain", "m.kgp", "new.csv"}), ExitsWith(0));
  EXPECT_THAT(Client({"report", "m.kgp", "--out", "r.html"}), ExitsWith(0));
  EXPECT_THAT(Client({"refit", "m.kgp", "new.csv", "--out", "r.kgp"}), ExitsWith(0));
  EXPECT_THAT(Fit({"--time", "at", "--ignore", "at"}), ExitsWith(2, "there is no feature"));
}

TEST_F(AnswersTest, ClassWeightsAndThresholdsMoveTheDecisionAlone) {
  Fit(fixed_rbf);
  const std::vector<nlohmann::json> plain = Answers({"--probabilities"});
  const std::vector<nlohmann::json> eager = Answers({"--threshold", "MID=0.1"});
  const double accuracy = ScoreOn("new.csv")["accuracy"];
  EXPECT_LT(Client({"score", "m.kgp", "new.csv", "--json", "--threshold", "mid=0.001"})
                .Lines("score")
                .at(0)["accuracy"],
            accuracy);
  for (const auto& [entry, words] :
       {std::pair{"mid=0", "write LABEL=P"}, {"none=0.5", "no such class"}})
    EXPECT_THAT(Client({"predict", "m.kgp", "new.csv", "--threshold", entry}), ExitsWith(2, words));

  Fit(fixed_rbf + Words{"--class-weight", "mid=9"});
  const std::vector<nlohmann::json> weighted = Answers({"--probabilities"});
  size_t moved = 0;
  for (size_t row = 0; row < plain.size(); ++row) {
    const nlohmann::json& own = plain[row]["probabilities"];
    ASSERT_EQ(weighted[row]["probabilities"], own);
    ASSERT_EQ(weighted[row]["prediction"] == "mid",
              9 * own["mid"].get<double>() > std::max(own["low"], own["top"]));
    ASSERT_EQ(eager[row]["prediction"] == "mid", own["mid"] >= 0.1);
    moved += weighted[row]["prediction"] != plain[row]["prediction"] ? 1 : 0;
  }
  EXPECT_GT(moved, 5U);
  ExpectTheExportToMatch();
}

TEST_F(AnswersTest, AFewWholeNumbersMayBeClassesUnlessTheTaskIsNamed) {
  folder.Write("t.csv", Labelled(ClassRows(60, 3, 1), {"1", "2", "3"}));
  EXPECT_THAT(Client({"submit", "t.csv", "--dry-run"}), ExitsWith(0, "--task classification"));
  EXPECT_THAT(Client({"submit", "t.csv", "--dry-run", "--task", "regression"}).err,
              testing::Not(HasSubstr("--task classification")));
}

TEST_F(AnswersTest, ACandidateThatCannotBeSolvedLosesAndTheSearchGoesOn) {
  folder.Write("t.csv", AsCsv(rows));
  const std::string singular =
      "(ridge 0 (and (dot (total value)) (dot (grow (total (times 30 value))))))";
  folder.Write("singular.txt", singular);
  EXPECT_THAT(Fit({"--measure", singular}), ExitsWith(1, "no accurate inverse"));
  EXPECT_LT(Quickly({"--initial", "singular.txt", "--set", "tuning.full_evaluations=1"})
                .Result()["held_out"]["nmse"],
            0.5);
}

TEST_F(AnswersTest, AStoredModelOfFormat6AnswersAsItDid) {
  folder.Write("new.csv", "day,size,years\n2024-02-01,2,1.5\n2024-09-01,4,0.5\n");
  EXPECT_THAT(
      Predict(KGP_SOURCE_DIR "/tests/samples/model-v6.kgp", "new.csv"),
      testing::Pointwise(testing::DoubleNear(1e-6), {9.253864921037621, 3.2520252336547313}));
}

}  // namespace
}  // namespace kgp
