#include "common/model/error_model.h"

#include <cmath>
#include <functional>
#include <numbers>

#include <gmock/gmock.h>

#include "common/model/distribution_scores.h"
#include "tests/support/fixtures.h"

namespace kgp {
namespace {

// For a row whose first feature is x, from -2 to 2: the mean, and a target.
using Law = std::function<std::pair<double, double>(double x, Random& random)>;

double Normal(Random& random) {
  const double radius = std::sqrt(-2 * std::log1p(-random.Unit()));
  return radius * std::cos(2 * std::numbers::pi * random.Unit());
}

ErrorCases CasesOf(const Law& law, size_t count, uint32_t seed) {
  Random random = TestRandom(seed + 100);
  ErrorCases cases{.rows = RandomRows(count, 2, seed), .deviations = std::vector(count, 1.0)};
  for (const float x : cases.rows.column(0)) {
    const auto [mean, target] = law(x, random);
    cases.means.push_back(mean);
    cases.targets.push_back(target);
  }
  return cases;
}

ErrorModel ModelFor(const Law& law, v1::TargetRange range, size_t count = 1500) {
  v1::Schema schema;
  schema.add_features();
  schema.add_features();
  schema.mutable_target()->set_deviation(1);
  schema.mutable_target()->set_range(range);
  schema.mutable_target()->set_floor(1e-9);
  return {schema, CasesOf(law, count, 1)};
}

Distribution At(const ErrorModel& model, float x, double mean, double deviation = 1) {
  ErrorCases one{Rows(1, 2), {mean}, {deviation}};
  one.rows.column(0)[0] = x;
  return model.For(one).front();
}

DistributionScores ScoresOn(const ErrorModel& model, const Law& law) {
  const ErrorCases cases = CasesOf(law, 3000, 2);
  std::vector<JudgedRow> rows;
  for (const Distribution& own : model.For(cases))
    rows.push_back(Judge(own, cases.targets[rows.size()], 0.9));
  return ScoreDistributions(rows, 0.9);
}

std::pair<double, double> UnitNoise(double x, Random& random) { return {x, x + Normal(random)}; }

std::pair<double, double> Lognormal(double x, Random& random) {
  return {std::exp(x + 0.5), std::exp(x + Normal(random))};
}

std::pair<double, double> Counts(double x, Random& random) {
  return {std::exp(1 + x), Poisson(std::exp(1 + x), random)};
}

std::pair<double, double> Claims(double x, Random& random) {
  const double chance = (x + 2.5) / 10;
  return {chance * std::exp(0.5), random.Chance(chance) ? std::exp(Normal(random)) : 0};
}

std::pair<double, double> Shares(double x, Random& random) {
  const auto within = [](double value) { return std::clamp(value, 0.0, 1.0); };
  return {within(0.5 + (x / 3)), within(0.5 + (x / 3) + (Normal(random) / 10))};
}

TEST(ErrorModelTest, NormalNoiseGetsItsKnownScores) {
  const DistributionScores scores = ScoresOn(ModelFor(UnitNoise, v1::TARGET_RANGE_ANY), UnitNoise);
  EXPECT_NEAR(scores.coverage, 0.9, 0.02);
  EXPECT_NEAR(scores.crps, std::numbers::inv_sqrtpi, 0.02);
  EXPECT_NEAR(scores.log_density, -std::log(2 * std::numbers::pi * std::numbers::e) / 2, 0.04);
}

TEST(ErrorModelTest, WidthsFollowNoiseThatThePredictionDoesNotShow) {
  const Law law = [](double x, Random& random) {
    return std::pair(0.0, (2.3 + x) * Normal(random));
  };
  const ErrorModel model = ModelFor(law, v1::TARGET_RANGE_ANY);
  for (const float x : {-1.5F, 0.0F, 1.5F}) {
    const auto [lower, upper] = At(model, x, 0).Central(0.9);
    EXPECT_NEAR((upper - lower) / (2 * 1.645 * (2.3 + x)), 1, 0.15) << x;
  }
}

TEST(ErrorModelTest, AConstantModelsLeftOutMeansDoNotGiveTheTargetsAway) {
  const Law left_out = [](double, Random& random) {
    const double target = Normal(random);
    return std::pair(-target / 1000, target);
  };
  const auto [lower, upper] = At(ModelFor(left_out, v1::TARGET_RANGE_ANY, 1000), 0, 0).Central(0.9);
  EXPECT_NEAR(upper - lower, 2 * 1.645, 0.25);
}

TEST(ErrorModelTest, QuantilesAreSkewedAsTheTargetIs) {
  const Distribution own = At(ModelFor(Lognormal, v1::TARGET_RANGE_POSITIVE), 1, std::exp(1.5));
  for (const auto& [probability, z] : {std::pair{0.05, -1.645}, {0.5, 0}, {0.95, 1.645}})
    EXPECT_NEAR(std::log(own.Quantile(probability)), 1 + z, 0.2) << probability;
}

TEST(ErrorModelTest, ClaimsAreZeroWithTheirOwnChance) {
  const ErrorModel model = ModelFor(Claims, v1::TARGET_RANGE_NON_NEGATIVE);
  const Distribution own = At(model, 1.5, 0.4 * std::exp(0.5));
  EXPECT_NEAR(std::exp(own.LogDensity(0)), 0.6, 0.06);
  EXPECT_EQ(own.Quantile(0.5), 0);
  EXPECT_NEAR(own.Quantile(0.8), 1, 0.3);
  EXPECT_NEAR(ScoresOn(model, Claims).coverage, 0.91, 0.025);
}

TEST(ErrorModelTest, TargetsThatNearlyAllLieOnBoundsStayThere) {
  const Law rare = [](double, Random& random) {
    return std::pair(2.5, random.Chance(0.01) ? 250 : 0);
  };
  for (const size_t count : {30, 400})
    EXPECT_GT(ScoresOn(ModelFor(rare, v1::TARGET_RANGE_NON_NEGATIVE, count), rare).coverage, 0.98);
  const Law coin = [](double x, Random& random) {
    return std::pair(0.5 + (x / 5), random.Chance(0.5 + (x / 5)) ? 1 : 0);
  };
  const Distribution own = At(ModelFor(coin, v1::TARGET_RANGE_PROPORTION), 1, 0.7);
  EXPECT_EQ(own.Quantile(0.5), 1);
  EXPECT_NEAR(std::exp(own.LogDensity(0)), 0.3, 0.05);
}

TEST(ErrorModelTest, AnotherExposureKeepsTheMedianNearTheMean) {
  const Distribution own = At(ModelFor(Counts, v1::TARGET_RANGE_COUNT), -1, 1);
  EXPECT_NEAR(own.Exposed(100).Quantile(0.5), 100, 30);
  EXPECT_NEAR(std::exp(own.Exposed(0.1).LogDensity(0)), std::exp(-0.1), 0.02);
  EXPECT_EQ(own.Exposed(0).Quantile(0.99), 0);
}

TEST(ErrorModelTest, OnePeriodsBiasWidensButDoesNotShift) {
  v1::Schema schema;
  schema.add_features();
  schema.add_features();
  schema.mutable_target()->set_deviation(1);
  const Law biased = [](double x, Random& random) { return std::pair(x, x + 5 + Normal(random)); };
  const Distribution own = At(ErrorModel::OfOnePeriod(schema, CasesOf(biased, 500, 1)), 0, 0);
  EXPECT_NEAR(own.Quantile(0.5), 0, 0.3);
  EXPECT_NEAR(own.Quantile(0.95), 6.3, 0.7);
}

TEST(ErrorModelTest, ACountsProbabilitiesAreNearPoissonsAndAddUp) {
  const Distribution own = At(ModelFor(Counts, v1::TARGET_RANGE_COUNT), 0, std::numbers::e);
  double total = 0;
  for (int count = 0; count < 60; ++count) {
    const double probability = std::exp(own.LogDensity(count));
    EXPECT_NEAR(probability, std::exp(count - std::numbers::e) / std::tgamma(count + 1), 0.04);
    total += probability;
  }
  EXPECT_NEAR(total, 1, 1e-4);
}

TEST(ErrorModelTest, FromAnyNumberOfCasesEveryAnswerIsPossibleAndQuantilesRise) {
  for (const auto& [law, range] : {std::pair{Law(Counts), v1::TARGET_RANGE_COUNT},
                                   {Claims, v1::TARGET_RANGE_NON_NEGATIVE},
                                   {Lognormal, v1::TARGET_RANGE_POSITIVE},
                                   {Shares, v1::TARGET_RANGE_PROPORTION}}) {
    for (const size_t count : {1, 2, 12, 900}) {
      ErrorCases queries = CasesOf(law, 30, 3);
      queries.deviations[0] = 1e6;
      for (const Distribution& own : ModelFor(law, range, count).For(queries)) {
        double last = 0;
        for (const double probability : {1e-4, 0.05, 0.3, 0.5, 0.7, 0.95, 0.9999}) {
          const double quantile = own.Quantile(probability);
          ASSERT_TRUE(IsInRange(range, quantile, 1) && quantile >= last)
              << quantile << " " << count;
          last = quantile;
        }
        const auto [lower, upper] = own.Central(0.9);
        ASSERT_TRUE(IsInRange(range, lower, 1) && IsInRange(range, upper, 1));
        ASSERT_TRUE(lower <= own.mean && own.mean <= upper);
        ASSERT_TRUE(std::isfinite(own.LogDensity(1)) && std::isfinite(own.LogDensity(-1)));
      }
    }
  }
}

TEST(ErrorModelTest, BeyondTheDataAnIntervalWidensInProportionAndKeepsItsMedian) {
  const ErrorModel model = ModelFor(Lognormal, v1::TARGET_RANGE_POSITIVE);
  const Distribution near = At(model, 0, 1);
  const Distribution far = At(model, 0, 1, 10);
  EXPECT_NEAR(far.Quantile(0.5), near.Quantile(0.5), 1e-6);
  EXPECT_NEAR((far.Quantile(0.95) - far.Quantile(0.5)) / (near.Quantile(0.95) - near.Quantile(0.5)),
              10, 0.5);
}

TEST(ErrorModelTest, OtherCasesWidenIntervalsUntilTheyHoldButNeverNarrowThem) {
  const ErrorModel model = ModelFor(UnitNoise, v1::TARGET_RANGE_ANY);
  const auto drifting = [](double drift) -> Law {
    return [drift](double x, Random& random) { return std::pair(x, x + drift + Normal(random)); };
  };
  EXPECT_NEAR(ScoresOn(model.WidenedFor(CasesOf(drifting(3), 1000, 4)), drifting(-3)).coverage, 0.9,
              0.07);
  const Law exact = [](double x, Random&) { return std::pair(x, x); };
  EXPECT_EQ(At(model.WidenedFor(CasesOf(exact, 100, 4)), 0, 0).Quantile(0.9),
            At(model, 0, 0).Quantile(0.9));
}

}  // namespace
}  // namespace kgp
