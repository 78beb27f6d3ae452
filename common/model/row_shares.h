#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

// The training rows' parts in one prediction.

namespace kgp {

struct RowShare {
  uint32_t row = 0;
  // Under ridge and local-linear, which follow trends, it may be below 0 or above 1.
  double share = 0;
};

struct Support {
  // By falling size. None is zero.
  std::vector<RowShare> largest;
  // The other rows' shares, summed.
  double rest = 0;
};

// At most `count` of the rows, which each have a share. It is empty if a share is not finite.
Support LargestOf(const std::vector<double>& shares, const std::vector<uint32_t>& rows,
                  size_t count);

}  // namespace kgp
