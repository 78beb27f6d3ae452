#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "common/base/random.h"

namespace kgp {

// Row numbers, each list in rising order.
struct Split {
  std::vector<uint32_t> kept;
  std::vector<uint32_t> held_out;
};

// `fraction` of the rows, to the nearest row, but at least one unless the fraction is zero.
size_t HeldOutCount(size_t rows, double fraction);

Split SplitRows(size_t rows, double fraction, Random& random);

// At most `limit` of the row numbers, in rising order.
std::vector<uint32_t> SampleRows(size_t rows, size_t limit, Random& random);

}  // namespace kgp
