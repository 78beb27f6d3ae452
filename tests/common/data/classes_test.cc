#include "common/data/classes.h"

#include "tests/support/fixtures.h"
#include "tests/support/matchers.h"

namespace kgp {
namespace {

using testing::ElementsAre;

class StrataTest : public testing::Test {
 protected:
  StrataTest() {
    targets.insert(targets.end(), 10, 1);
    targets.push_back(2);
  }

  std::vector<size_t> Counts(std::span<const uint32_t> rows) const {
    std::vector<size_t> counts(3);
    for (const uint32_t row : rows) ++counts[static_cast<size_t>(targets[row])];
    return counts;
  }

  std::vector<double> targets = std::vector<double>(990, 0);
  Random random = TestRandom(1);
};

TEST_F(StrataTest, ASplitTakesEachClassesShareButNoLastRow) {
  EXPECT_THAT(Counts(StratifiedSplit(targets, 0.2, random).held_out), ElementsAre(198, 2, 0));
  EXPECT_THAT(Counts(StratifiedSplit(targets, 1, random).kept), ElementsAre(1, 1, 1));
}

TEST_F(StrataTest, EachFoldHasItsShareOfEachClass) {
  const FoldedSample sample = StratifiedFolds(targets, 5, random);
  ASSERT_EQ(sample.folds.size(), 5U);
  for (const Fold& fold : sample.folds)
    EXPECT_THAT(Counts(Gather(sample.rows, IndicesIn(fold.rows))),
                ElementsAre(198, 2, testing::Le(1)));
}

TEST_F(StrataTest, SamplesKeepTheRareClasses) {
  EXPECT_THAT(Counts(StratifiedSample(targets, 20, random)), ElementsAre(18, 1, 1));
  EXPECT_THAT(Counts(EvenSample(targets, 40, random)), ElementsAre(29, 10, 1));
}

}  // namespace
}  // namespace kgp
