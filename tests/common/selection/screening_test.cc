#include "common/selection/screening.h"

#include <cmath>
#include <numeric>

#include <gmock/gmock.h>

#include "common/expr/trees.h"
#include "tests/support/fixtures.h"

namespace kgp {
namespace {

using testing::FloatNear;

Program GaussianOn(size_t features, Op root = Op::kRidge) {
  const Program weights = {{Op::kPerFeature, 0, std::vector(features, 0.01F)}};
  return trees::Call(
      root, 1.0F,
      trees::Decay(trees::Sum(trees::Scaled(weights, trees::SquaredGap(trees::Value())))));
}

std::vector<float> WeightsOf(const Program& program) {
  return std::ranges::find(program, Op::kPerFeature, &Node::op)->per_feature;
}

TEST(ScreeningTest, ItKeepsACurveAndAPureInteractionAmongManyIdleFeatures) {
  Rows rows = RandomRows(320, 400, 1);
  for (size_t row = 0; row < rows.count(); ++row)
    rows.targets()[row] =
        std::pow(rows.column(7)[row], 2) + (rows.column(100)[row] * rows.column(399)[row]);
  for (const auto& [own, root] :
       {std::pair(rows, Op::kRidge), {InClasses(rows, 2), Op::kGpClassifier}}) {
    const Program screened = Screened(GaussianOn(400, root), WithRanks(own));
    const std::vector<float> weights = WeightsOf(screened);
    EXPECT_EQ(std::ranges::count(weights, 0.0F), 380);
    for (const size_t feature : {7, 100, 399})
      EXPECT_THAT(weights[feature], FloatNear(0.2F, 1e-5F)) << feature;
    EXPECT_THAT(WeightsOf(Unscreened(screened)), testing::Each(FloatNear(0.01F, 1e-6F)));
  }
}

TEST(ScreeningTest, ANarrowTableKeepsEveryFeature) {
  const Program program = GaussianOn(128);
  EXPECT_EQ(Screened(program, WithRanks(RandomRows(50, 128, 1))), program);
}

}  // namespace
}  // namespace kgp
