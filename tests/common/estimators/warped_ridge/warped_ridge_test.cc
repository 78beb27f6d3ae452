#include <cmath>
#include <numeric>

#include <gmock/gmock.h>

#include "common/estimators/registry.h"
#include "common/estimators/warped_ridge/target_warp.h"
#include "common/expr/hyperparameters.h"
#include "common/selection/tuning.h"
#include "tests/support/fixtures.h"
#include "tests/support/models.h"

namespace kgp {
namespace {

TEST(WarpedRidgeTest, TheWarpHasAnInverseOnBothSidesOfItsFloor) {
  const TargetWarp warp{0.8};
  for (const double target : {-5.0, -1.2, -1.1, 0.0, 7.0})
    EXPECT_NEAR(warp.RatioAt(warp.Of(target)), warp.Ratio(target), 1e-12);
}

TEST(WarpedRidgeTest, TheLikelihoodsGradientMatchesFiniteDifferences) {
  const Program program = Parsed("(warped-ridge 0.1 0.7 (gain 2 (decay (sum (gap rank)))))");
  Rows rows = WithRanks(RandomRows(50, 2, 1));
  rows.weights().assign(rows.count(), 1);
  rows.weights()[5] = 3;
  const auto at = [&](size_t place, double step) {
    std::vector<double> moved = HyperparametersOf(program);
    moved[place] += step;
    return EstimatorOf(program)
        .traits()
        .likelihood->evaluate(program, moved, rows, {})
        .value_or(LikelihoodValue{NAN});
  };
  for (size_t place = 0; place < 3; ++place) {
    const double slope = (at(place, 1e-7).loss - at(place, -1e-7).loss) / 2e-7;
    EXPECT_NEAR(at(0, 0).gradient.at(place), slope, 1e-4 * (1 + std::abs(slope))) << place;
  }
}

// The median of such a target is a tenth under its mean.
TEST(WarpedRidgeTest, PredictionsOfALognormalTargetAreMeans) {
  Rows rows = WithNoise(RandomRows(600, 2, 1), 0.3, 0.5, 2);
  for (double& target : rows.targets()) target = std::exp(target) - 1;
  const Program tuned = TuneHyperparameters(
      Parsed("(warped-ridge 0.1 0.25 (gain 1 (each (tent rank))))"), WithRanks(rows), {300, 60});
  EXPECT_THAT(tuned[2].value, testing::AllOf(testing::Gt(0.7), testing::Lt(1.4)));
  const std::vector<double> values = PredictorOf(ModelOf(tuned, rows)).Predict(rows).values;
  EXPECT_NEAR(std::reduce(values.begin(), values.end()) / 600,
              std::reduce(rows.targets().begin(), rows.targets().end()) / 600, 0.02);
}

TEST(WarpedRidgeTest, ATweedieFitFindsTheMeanOfRareClaims) {
  Rows rows = RandomRows(900, 2, 1);
  Random random = TestRandom(2);
  const auto chance = [&rows](size_t row) { return 0.1 * std::exp(rows.column(0)[row]); };
  for (size_t row = 0; row < rows.count(); ++row)
    rows.targets()[row] = (random.Chance(chance(row)) ? -2 * std::log1p(-random.Unit()) : 0) - 0.36;
  const Program seed =
      TweedieRidgeEstimator().Seeds({.features = 2, .least_target = -0.36}, random).back();
  const Program tuned = TuneHyperparameters(seed, WithRanks(rows), {300, 30});
  EXPECT_NEAR(tuned[2].value, seed[2].value, 1e-3);
  const std::vector<double> values = PredictorOf(ModelOf(tuned, rows)).Predict(rows).values;
  double error = 0;
  for (size_t row = 0; row < rows.count(); ++row)
    error += std::pow(values[row] + 0.36 - (2 * chance(row)), 2) / 900;
  // The true means have a variance of 0.14.
  EXPECT_LT(error, 0.14 / 4);
}

TEST(WarpedRidgeTest, WildRowsHardlyBendARobustFit) {
  const Rows clean = WithRanks(RandomRows(200, 1, 3));
  Rows rows = clean;
  Random random(1, Purpose::kProbes);
  for (size_t row = 0; row < rows.count(); ++row) {
    const double wild = row % 40 == 0 ? 8 : -8;
    rows.targets()[row] =
        std::sin(rows.column(0)[row]) + (0.1 * (random.Unit() - 0.5)) + (row % 20 == 0 ? wild : 0);
  }
  const auto error_of = [&](const std::string& name) {
    const Program tuned = TuneHyperparameters(
        Parsed("(" + name + " 0.05 0.02 (gain 1 (decay (sum (scale 1 (sqrgap value))))))"), rows,
        {200, 60});
    const Estimator& estimator = EstimatorOf(tuned);
    const std::vector<double> means =
        estimator
            .Load(tuned, std::make_shared<const Rows>(rows), estimator.Fit(tuned, rows, {}).value())
            ->Predict(clean, {})
            .means;
    double error = 0;
    for (size_t row = 0; row < rows.count(); ++row)
      error += std::pow(means[row] - std::sin(rows.column(0)[row]), 2);
    return error / static_cast<double>(rows.count());
  };
  EXPECT_LT(error_of("robust-ridge"), error_of("warped-ridge") / 5);
}

}  // namespace
}  // namespace kgp
