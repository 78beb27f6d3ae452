#include "common/data/partition.h"

#include <algorithm>

#include <gmock/gmock.h>

#include "tests/support/fixtures.h"

namespace kgp {
namespace {

TEST(PartitionTest, ATableWithinTheLimitIsOneCell) {
  const Partition partition = MakePartition(RandomRows(100, 2, 1), 100);
  EXPECT_TRUE(partition.cuts.empty());
  EXPECT_THAT(partition.cells, testing::ElementsAre(IndicesIn({0, 100})));
}

TEST(PartitionTest, CellsAreBoundedAndHoldTheRowsThatFallInThemAndMore) {
  for (const size_t count : {101, 333, 2000}) {
    const Rows rows = RandomRows(count, 3, 1);
    const Partition partition = MakePartition(rows, 100);
    const std::vector<std::vector<uint32_t>> routed = Route(partition.cuts, rows);
    ASSERT_EQ(routed.size(), partition.cells.size());
    size_t held = 0;
    for (size_t cell = 0; cell < routed.size(); ++cell) {
      EXPECT_LE(partition.cells[cell].size(), 100U);
      EXPECT_TRUE(std::ranges::includes(partition.cells[cell], routed[cell]));
      held += partition.cells[cell].size();
    }
    EXPECT_GT(held, count);
  }
}

TEST(PartitionTest, TheCutIsOnAFeatureThatMatters) {
  Rows rows = RandomRows(400, 5, 1);
  std::ranges::copy(rows.column(3), rows.targets().begin());
  EXPECT_EQ(MakePartition(rows, 300).cuts.at(0).feature, 3U);
}

TEST(PartitionTest, EqualRowsStillMakeBoundedCells) {
  EXPECT_THAT(MakePartition(Rows(1000, 2), 100).cells,
              testing::Each(testing::SizeIs(testing::Le(100))));
}

}  // namespace
}  // namespace kgp
