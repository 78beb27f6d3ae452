#include "server/service/kernel_samples.h"

#include <algorithm>

#include <gmock/gmock.h>

#include "tests/support/fixtures.h"

namespace kgp {
namespace {

TEST(KernelSamplesTest, RowsThatDifferOnlyInTheTargetAreDistinct) {
  Rows rows = Gather(RandomRows(2, 2, 1), std::vector<uint32_t>{0, 1, 0, 1});
  rows.targets()[3] += 1;
  EXPECT_THAT(DistinctRows(rows), testing::ElementsAre(0, 1, 3));
}

TEST(KernelSamplesTest, ALargeTableGivesARandomBlockAndBlocksOfNeighbours) {
  Random random = TestRandom(1);
  const Rows rows = WithRanks(RandomRows(5000, 1, 1));
  const std::vector<std::vector<uint32_t>> blocks = FinalBlocks(rows, random);
  ASSERT_EQ(blocks.size(), 9U);
  const auto span_of = [&rows](const std::vector<uint32_t>& block) {
    const Rows some = Gather(rows, block);
    return std::ranges::max(some.column(0)) - std::ranges::min(some.column(0));
  };
  EXPECT_GT(span_of(blocks.front()), 3.9);
  EXPECT_LT(span_of(blocks.back()), 0.5);
}

}  // namespace
}  // namespace kgp
