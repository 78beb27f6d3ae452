#include "common/base/random.h"

#include <algorithm>
#include <array>
#include <set>

#include <gmock/gmock.h>

namespace kgp {
namespace {

TEST(RandomTest, EachKeyHasAStreamOfItsOwn) {
  const std::set<double> firsts = {
      Random(1, Purpose::kBreeding, 0, 0).Unit(), Random(2, Purpose::kBreeding, 0, 0).Unit(),
      Random(1, Purpose::kQueryRows, 0, 0).Unit(), Random(1, Purpose::kBreeding, 1, 0).Unit(),
      Random(1, Purpose::kBreeding, 0, 1).Unit()};
  EXPECT_EQ(firsts.size(), 5U);
  EXPECT_TRUE(firsts.contains(Random(1, Purpose::kBreeding, 0, 1).Unit()));
}

TEST(RandomTest, AnOversizedSampleIsAPermutation) {
  const std::vector<uint32_t> sample = Random(1, Purpose::kTestRows).Sample(100, 6);
  EXPECT_THAT(sample, testing::UnorderedElementsAre(0, 1, 2, 3, 4, 5));
}

TEST(RandomTest, SamplesAreUniform) {
  Random random(1, Purpose::kTestRows);
  std::array<int, 10> counts{};
  for (int draw = 0; draw < 10'000; ++draw) {
    for (const uint32_t number : random.Sample(3, counts.size())) ++counts.at(number);
  }
  for (const int count : counts) EXPECT_NEAR(count, 3000, 200);
}

}  // namespace
}  // namespace kgp
