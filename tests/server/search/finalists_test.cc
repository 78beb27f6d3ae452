#include "server/search/finalists.h"

#include <gmock/gmock.h>

#include "tests/support/fixtures.h"

namespace kgp {
namespace {

TEST(FinalistsTest, TheyAreTheSimpleFoundersTheFittestOthersAndEachIslandsBest) {
  const Program linear = Parsed("(ridge 1 (each (dot value)))");
  const Program rough = Parsed("(ridge 1 (decay (sum (gap rank))))");
  const Program smooth = Parsed("(ridge 1 (decay (sum (sqrgap value))))");
  const Program evolved = Parsed("(ridge 1 (decay (sum (scale [1 3] (gap rank)))))");
  const std::vector<Population> first = {{{rough, 1}, {smooth, 2}, {linear, 50}},
                                         {{smooth, 100}, {rough, 105}, {linear, 150}}};
  const std::vector<Population> last = {{{evolved, -4}}, {{smooth, 100}}};
  const std::vector<Finalist> finalists = FinalistsOf({linear, rough, smooth}, first, last, 3, 1);

  ASSERT_EQ(finalists.size(), 3U);
  EXPECT_EQ(finalists[0].by_fold[0], smooth);
  EXPECT_EQ(finalists[1].by_fold[0], linear);
  EXPECT_EQ(finalists[2].by_fold[0], evolved);
  // The second fold's rows tuned its weights.
  EXPECT_EQ(finalists[2].by_fold[1], Parsed("(ridge 1 (decay (sum (scale [2 2] (gap rank)))))"));

  const std::vector<Population> by_chance = {{{evolved, 0}}, {{smooth, 100}}};
  EXPECT_EQ(FinalistsOf({linear, rough, smooth}, first, by_chance, 3, 1).size(), 2U);
}

}  // namespace
}  // namespace kgp
