#include <algorithm>
#include <cmath>

#include "tests/end_to_end/client_fixture.h"

namespace kgp {
namespace {

using testing::HasSubstr;

class AutoTest : public ClientFixture {
 protected:
  const Words fit = {"submit", "t.csv", "--json", "--force"};
  const Words brief = fit + Words{"--generations", "2"};
  // A search is random, so it gets three tries at a model with `form` and half the seeds' error.
  testing::AssertionResult EvolutionFinds(const std::string& form) {
    const Words tested = fit + Words{"--test", "test.csv", "--single"};
    const nlohmann::json seeds = Client(tested + Words{"--generations", "1"}).Result();
    EXPECT_THAT(seeds["measure"], testing::Not(HasSubstr(form)));
    nlohmann::json evolved;
    for (const char* seed : {"1", "2", "3"}) {
      evolved = Client(tested + Words{"--set", "tuning.stall=18", "--seed", seed}).Result();
      if (testing::Value(evolved["measure"].get<std::string>(), HasSubstr(form)) &&
          evolved["test"]["nmse"] < seeds["test"]["nmse"].get<double>() / 2)
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "the last try gave " << evolved["measure"];
  }
};

TEST_F(AutoTest, BeatsTheBaselineAndAnnouncesAboutItsTestError) {
  folder.Write("t.csv", AsCsv(WithNoise(rows, 1, 0.1, 1)));
  folder.Write("test.csv", AsCsv(WithNoise(RandomRows(300, 3, 2), 1, 0.1, 3)));
  const nlohmann::json result = Client(fit + Words{"--test", "test.csv"}).Result();
  EXPECT_LT(result["test"]["rmse"], 0.115);
  EXPECT_GT(result["baseline"]["test"]["rmse"], 0.15);
  EXPECT_EQ(result["held_out"]["rows"], 28);
  EXPECT_NEAR(result["held_out"]["nmse"], result["test"]["nmse"],
              3 * result["held_out"]["nmse_standard_error"].get<double>());
  const double ratio =
      result["held_out"]["nmse"].get<double>() / result["test"]["nmse"].get<double>();
  EXPECT_THAT(ratio, testing::AllOf(testing::Gt(0.6), testing::Lt(1.6)));
}

TEST_F(AutoTest, ThreadsAndReplaysGiveTheSameModelAndItsTextPredictsTheSame) {
  folder.Write("t.csv", AsCsv(WithNoise(rows, 1, 0.1, 1)));
  const Words open = fit + Words{"--generations", "200"};
  const nlohmann::json result = Client(open + Words{"--threads", "1", "--out", "one.kgp"}).Result();
  EXPECT_EQ(result["stop_reason"], "stalled");
  ASSERT_THAT(Client(open + Words{"--threads", "2", "--out", "two.kgp"}), ExitsWith(0));
  ASSERT_THAT(Client(fit + Words{"--generations", result["generations"].dump()}), ExitsWith(0));
  EXPECT_EQ(folder.Read("one.kgp"), folder.Read("two.kgp"));
  EXPECT_EQ(folder.Read("one.kgp"), folder.Read("t-y.kgp"));

  ASSERT_THAT(Client(fit + Words{"--measure", result["measure"]}), ExitsWith(0));
  EXPECT_EQ(Predict("t-y.kgp", "t.csv"), Predict("one.kgp", "t.csv"));
}

TEST_F(AutoTest, AwkwardTablesFitOrAreRefusedWithTheCause) {
  const Rows repeated = Gather(rows, std::vector<uint32_t>{0, 0, 1, 1, 2, 2, 3, 4, 5, 6, 7, 7});
  for (Rows table : {RandomRows(12, 3, 1), RandomRows(12, 40, 1), repeated}) {
    std::ranges::copy(table.column(0), table.targets().begin());
    folder.Write("t.csv", AsCsv(table));
    ASSERT_THAT(Client(brief), ExitsWith(0));
    // The mean scores 1. It may win where a dozen rows cannot single out one feature of 40.
    EXPECT_LT(Client({"score", "t-y.kgp", "t.csv", "--json"}).Lines("score").at(0)["nmse"],
              table.features() == 3 ? 0.5 : 1.0001);
  }
  folder.Write("t.csv", AsCsv(WithNoise(rows, 0, 0, 1)));
  EXPECT_THAT(Client(brief), ExitsWith(0, "always predicts that"));
  folder.Write("t.csv", AsCsv(Slice(repeated, {0, 7})));
  EXPECT_THAT(Client(brief), ExitsWith(2, "too few rows: 3 distinct ones"));
}

TEST_F(AutoTest, ARateIsLearnedFromRowsThatRepeat) {
  // In each of four classes, the target is 1 in nine rows of ten, or in one.
  std::string csv = "a,b,y\n";
  for (int row = 0; row < 200; ++row)
    csv += fmt::format("{},{},{:d}\n", row % 2, row / 2 % 2, (row % 2 == 1) != (row < 20));
  folder.Write("t.csv", csv);
  const nlohmann::json result = Client(brief).Result();
  EXPECT_EQ(result["held_out"]["rows"], 40);
  folder.Write("new.csv", "a,b\n0,0\n1,1\n");
  EXPECT_THAT(Predict("t-y.kgp", "new.csv"),
              testing::Pointwise(testing::DoubleNear(0.03), {0.1, 0.9}));
}

// No seed has a direction through several features: each treats the features apart.
TEST_F(AutoTest, EvolutionRecoversAPlantedDirection) {
  const auto planted = [](Rows table, uint32_t seed) {
    for (size_t row = 0; row < table.count(); ++row) {
      table.targets()[row] =
          std::sin(1.5 * (table.column(0)[row] - table.column(1)[row] + table.column(2)[row]));
    }
    return AsCsv(WithNoise(table, 1, 0.03, seed));
  };
  folder.Write("t.csv", planted(RandomRows(150, 4, 1), 2));
  folder.Write("test.csv", planted(RandomRows(300, 4, 3), 4));
  EXPECT_TRUE(EvolutionFinds("(sqrgap (total"));
}

TEST_F(AutoTest, OnPureNoiseItSaysThatItFoundNothing) {
  for (const uint32_t seed : {11, 12, 13}) {
    folder.Write("t.csv", AsCsv(WithNoise(rows, 0, 1, seed)));
    EXPECT_THAT(Client(brief), ExitsWith(0, "it found nothing"));
  }
}

TEST_F(AutoTest, ATimeLimitEndsAGenerationThatWouldTakeHours) {
  const Words vast = {"--population", "100000", "--islands", "1", "--time-limit", "0.2s"};
  const nlohmann::json result = Client(fit + vast).Result();
  EXPECT_EQ(result["stop_reason"], "time_limit");
  EXPECT_EQ(result["generations"], 0);
  EXPECT_LT(result["held_out"]["nmse"], 0.01);
}

TEST_F(AutoTest, EachPredictorBeatsTheBaselineAndItsTextPredictsTheSame) {
  folder.Write("t.csv", AsCsv(WithNoise(rows, 1, 0.1, 1)));
  for (const std::string predictor : {"average", "local-linear"}) {
    const nlohmann::json result =
        Client(brief + Words{"--predictor", predictor, "--single", "--out", "m.kgp"}).Result();
    EXPECT_THAT(result["measure"], testing::StartsWith("(" + predictor));
    EXPECT_LT(result["held_out"]["nmse"], result["baseline"]["held_out"]["nmse"]);
    ASSERT_THAT(Client(fit + Words{"--measure", result["measure"]}), ExitsWith(0));
    EXPECT_EQ(Predict("t-y.kgp", "t.csv"), Predict("m.kgp", "t.csv"));
  }
}

TEST_F(AutoTest, ABlendPredictsTheWeightedMeanOfItsMembers) {
  const std::string first = "(ridge 0.1 (each (dot value)))";
  const std::string second = "(ridge 0.1 (decay (sum (gap rank))))";
  const auto predictions = [this](const std::string& program) {
    EXPECT_THAT(Client(fit + Words{"--measure", program}), ExitsWith(0));
    return Predict("t-y.kgp", "t.csv");
  };
  std::vector<double> expected = predictions(first);
  std::ranges::transform(expected, predictions(second), expected.begin(),
                         [](double one, double other) { return (one + (3 * other)) / 4; });
  EXPECT_THAT(predictions(fmt::format("(blend 0.25 {} {})", first, second)),
              testing::Pointwise(testing::DoubleNear(1e-9), expected));
}

TEST_F(AutoTest, PastTheExactLimitWorkersSolveOneModelOrSayThatTheyCannot) {
  folder.Write("t.csv", AsCsv(WithNoise(RandomRows(900, 3, 1), 1, 0.1, 2)));
  folder.Write("test.csv", AsCsv(WithNoise(RandomRows(300, 3, 3), 1, 0.1, 4)));
  const Words written = {"submit",
                         "t.csv",
                         "--force",
                         "--test",
                         "test.csv",
                         "--measure",
                         "(ridge 0.01 (decay (sum (scale [0.3 0 0.1] (sqrgap value)))))"};
  const Words bounded = written + Words{"--set", "exact_rows=400"};
  const nlohmann::json exact = Client(written + Words{"--json"}).Result();
  const nlohmann::json cut = Client(bounded + Words{"--json"}).Result();
  EXPECT_EQ(cut["cells"], 1);
  EXPECT_NEAR(cut["test"]["nmse"].get<double>() / exact["test"]["nmse"].get<double>(), 1, 0.01);
  EXPECT_LT(cut["training"]["nmse"], 1.15 * exact["training"]["nmse"].get<double>());
  const std::string model = folder.Read("t-y.kgp");
  EXPECT_THAT(Client(bounded + Words{"--threads", "1"}).err, testing::Not(HasSubstr("landmarks")));
  EXPECT_TRUE(folder.Read("t-y.kgp") == model);
  EXPECT_THAT(Client(bounded + Words{"--set", "solve_budget=0"}),
              ExitsWith(0, "fitted to all 900 rows through 180 landmarks"));
}

// The target is a function of two of twenty positive columns.
template <typename Function>
std::string Planted(size_t count, uint32_t seed, Function function) {
  Rows table = RandomRows(count, 20, seed);
  for (size_t feature = 0; feature < table.features(); ++feature) {
    for (float& value : table.column(feature)) value = std::exp(value);
  }
  for (size_t row = 0; row < count; ++row)
    table.targets()[row] = function(table.column(4)[row], table.column(13)[row]);
  return AsCsv(WithNoise(table, 1, 0.02, seed));
}

TEST_F(AutoTest, EvolutionRecoversAPlantedRatioAmongTwentyColumns) {
  const auto of_ratio = [](double top, double bottom) {
    return std::sin(2 * std::log(top / bottom));
  };
  folder.Write("t.csv", Planted(200, 1, of_ratio));
  folder.Write("test.csv", Planted(300, 2, of_ratio));
  EXPECT_TRUE(EvolutionFinds("(logscale"));
}

TEST_F(AutoTest, APlantedInteractionAmongTwentyColumnsIsFound) {
  // Neither column has an effect by itself.
  const auto product = [](double first, double second) {
    return std::log(first) * std::log(second);
  };
  folder.Write("t.csv", Planted(200, 1, product));
  folder.Write("test.csv", Planted(300, 2, product));
  EXPECT_LT(Client(fit + Words{"--test", "test.csv"}).Result()["test"]["nmse"], 0.01);
  const std::vector<nlohmann::json> importances =
      Client({"explain", "t-y.kgp", "--json"}).Lines("importance");
  EXPECT_THAT((Words{importances.at(0)["column"], importances.at(1)["column"]}),
              testing::UnorderedElementsAre("f5", "f14"));
}

TEST_F(AutoTest, ATrainingRowIsPredictedAsItsNeighbourIs) {
  // Noise that grows with a feature, and duplicates that agree, would both favour a kernel that
  // singles out equal rows.
  Rows table = WithNoise(RandomRows(120, 3, 1), 0, 1, 2);
  for (size_t row = 0; row < table.count(); ++row)
    table.targets()[row] =
        (table.targets()[row] * std::exp(table.column(1)[row] / 2)) + (2 * table.column(0)[row]);
  std::vector<uint32_t> twice = IndicesIn({0, 160});
  for (uint32_t& row : twice) row %= 120;
  folder.Write("t.csv", AsCsv(Gather(table, twice)));
  ASSERT_THAT(Client(fit), ExitsWith(0));
  for (float& value : table.column(2)) value += 1e-4F;
  folder.Write("near.csv", AsCsv(Gather(table, twice)));
  EXPECT_THAT(Predict("t-y.kgp", "near.csv"),
              testing::Pointwise(testing::DoubleNear(0.02), Predict("t-y.kgp", "t.csv")));
}

}  // namespace
}  // namespace kgp
