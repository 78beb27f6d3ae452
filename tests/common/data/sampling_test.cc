#include "common/data/sampling.h"

#include <algorithm>
#include <set>

#include <gmock/gmock.h>

#include "tests/support/fixtures.h"

namespace kgp {
namespace {

// Of 200 rows, in groups of uneven sizes that lie scattered.
std::vector<uint32_t> SomeGroups() {
  Random random = TestRandom(1);
  std::vector<uint32_t> groups(200);
  for (uint32_t& group : groups) group = static_cast<uint32_t>(random.Below(30));
  return groups;
}

TEST(SamplingTest, ASplitKeepsGroupsWholeAndInTimeHoldsOutTheLast) {
  const std::vector<uint32_t> groups = SomeGroups();
  for (const bool is_in_time : {false, true}) {
    Random random = TestRandom(2);
    const Split split = SplitRows(groups.size(), 0.25, random, {groups, is_in_time});
    EXPECT_EQ(split.kept.size() + split.held_out.size(), groups.size());
    EXPECT_THAT(split.held_out.size(), testing::AllOf(testing::Gt(42), testing::Lt(58)));
    const std::vector<uint32_t> kept = Gather(groups, split.kept);
    const std::vector<uint32_t> held_out = Gather(groups, split.held_out);
    EXPECT_THAT(kept, testing::Each(testing::Not(testing::AnyOfArray(held_out))));
    EXPECT_EQ(std::ranges::max(kept) < std::ranges::min(held_out), is_in_time);
  }
}

TEST(SamplingTest, NoRowThatMayPredictAFoldSharesItsGroupOrComesLater) {
  const std::vector<uint32_t> groups = SomeGroups();
  for (const bool is_in_time : {false, true}) {
    Random random = TestRandom(2);
    const FoldedSample sample = SampleFolds(groups.size(), 150, 5, random, {groups, is_in_time});
    EXPECT_EQ(std::set(sample.rows.begin(), sample.rows.end()).size(), 150U);
    ASSERT_EQ(sample.folds.size(), is_in_time ? 4U : 5U);
    const std::vector<uint32_t> sampled = Gather(groups, sample.rows);
    for (const Fold& fold : sample.folds) {
      const std::vector<uint32_t> own = Gather(sampled, IndicesIn(fold.rows));
      for (size_t place = 0; place < sampled.size(); ++place) {
        if (fold.LeftOut(sampled.size()).Contains(place)) continue;
        ASSERT_THAT(own, testing::Not(testing::Contains(sampled[place])));
        ASSERT_TRUE(!is_in_time || sampled[place] < std::ranges::min(own));
      }
    }
  }
}

}  // namespace
}  // namespace kgp
