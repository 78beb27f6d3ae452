#include "common/data/target_range.h"

#include <gmock/gmock.h>

#include "common/data/schema.h"

namespace kgp {
namespace {

std::string_view Suggested(const std::vector<double>& targets, std::string_view unit = "") {
  return RangeName(RangeSuggestedBy(targets, unit));
}

TEST(TargetRangeTest, TheTargetsSuggestTheNarrowest) {
  EXPECT_EQ(Suggested({-0.5, 3}), "any");
  EXPECT_EQ(Suggested({4, 4}), "any");
  EXPECT_EQ(Suggested({0.5, 3}), "positive");
  EXPECT_EQ(Suggested({90'000, 120'000}), "positive");
  EXPECT_EQ(Suggested({0, 2.5}), "non-negative");
  EXPECT_EQ(Suggested({0, 250}, "$"), "non-negative");
  EXPECT_EQ(Suggested({1, 7}), "count");
  EXPECT_EQ(Suggested({3, 100}), "count");
  EXPECT_EQ(Suggested({0.1, 0.9}), "proportion");
  EXPECT_EQ(Suggested({1e-11, 3e-4}), "positive");
  EXPECT_EQ(Suggested({0.1, 0.9}, "$"), "positive");
  EXPECT_EQ(Suggested({30, 100, 100, 100}), "percentage");
  EXPECT_EQ(RangeSuggestedBy(std::vector{0.0, 1.0}, "", true), v1::TARGET_RANGE_COUNT);
}

TEST(TargetRangeTest, ZeroAndWholeNumbersComeBackExactly) {
  v1::Column target = DescribeColumn("y", std::vector{0.0, 0.0, 1.0, 7.0, 13.0, 0.3});
  target.set_range(v1::TARGET_RANGE_NON_NEGATIVE);
  for (const double value : {0, 1, 7, 13})
    EXPECT_EQ(RestoredTarget(target, Standardise(target, value / 0.7), 0.7), value);
  EXPECT_EQ(RestoredWithin(target, -5), 0);
  EXPECT_EQ(RestoredWithin(target, Confined(target, -5)), 0);
}

}  // namespace
}  // namespace kgp
