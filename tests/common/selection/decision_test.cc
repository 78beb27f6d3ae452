#include "common/selection/decision.h"

#include <gmock/gmock.h>

namespace kgp {
namespace {

TEST(DecisionTest, ThresholdsComeFirstAndThenWeights) {
  v1::Column target;
  for (const double weight : {1, 1, 2}) target.add_classes()->set_weight(weight);
  const std::vector probabilities = {0.5, 0.2, 0.3};
  EXPECT_EQ(Decision().ClassFor(probabilities), 0U);
  EXPECT_EQ(Decision(target).ClassFor(probabilities), 2U);
  EXPECT_EQ(Decision(target, {{1, 0.2}}).ClassFor(probabilities), 1U);
  EXPECT_EQ(Decision(target, {{2, 0.4}}).ClassFor(probabilities), 0U);
  EXPECT_EQ(Decision(target, {{0, 0.4}, {1, 0.1}}).ClassFor(probabilities), 1U);
  EXPECT_EQ(Decision(target, {{0, 0.9}, {1, 0.25}, {2, 0.9}}).ClassFor(probabilities), 1U);
}

}  // namespace
}  // namespace kgp
