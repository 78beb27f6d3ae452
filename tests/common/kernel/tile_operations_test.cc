#include "common/kernel/tile_operations.h"

#include <cmath>
#include <limits>

#include "tests/support/every_instruction_set.h"
#include "tests/support/fixtures.h"

namespace kgp {
namespace {

KGP_TEST_ON_EVERY_INSTRUCTION_SET(TileOperationsTest);

using Tile = TileOf<double>;

Tile Decayed(const Tile& distances) {
  Tile decayed{};
  FindTileOperations<double>().bend({Op::kDecay}, distances, decayed, TileShape::kLeft);
  return decayed;
}

TEST_P(TileOperationsTest, ADecayIsWithinItsStatedBound) {
  Random random = TestRandom(1);
  for (int round = 0; round < 60; ++round) {
    Tile distances{};
    for (double& distance : distances) distance = std::ldexp(708 * random.Unit(), -round / 2);
    const Tile decayed = Decayed(distances);
    for (size_t index = 0; index < decayed.size(); ++index) {
      const double expected = std::exp(-distances[index]);
      ASSERT_NEAR(decayed[index], expected, 2 * (std::nextafter(expected, 2.0) - expected))
          << distances[index];
    }
  }
}

TEST_P(TileOperationsTest, ADecayIsOneAtZeroAndZeroPastItsRange) {
  using Doubles = std::numeric_limits<double>;
  const Tile decayed = Decayed({{0, 708.1, 1e300, Doubles::infinity(), Doubles::quiet_NaN(), 708}});
  EXPECT_EQ(decayed[0], 1);
  for (const size_t index : {1, 2, 3, 4}) EXPECT_EQ(decayed[index], 0) << index;
  EXPECT_DOUBLE_EQ(decayed[5], std::exp(-708.0));
}

}  // namespace
}  // namespace kgp
