#include "common/data/sampling.h"

#include <algorithm>
#include <cmath>

namespace kgp {

size_t HeldOutCount(size_t rows, double fraction) {
  if (fraction == 0 || rows == 0) return 0;
  return std::max<size_t>(1, std::lround(fraction * static_cast<double>(rows)));
}

Split SplitRows(size_t rows, double fraction, Random& random) {
  Split split{.held_out = SampleRows(rows, HeldOutCount(rows, fraction), random)};
  for (uint32_t row = 0; row < rows; ++row) {
    if (!std::ranges::binary_search(split.held_out, row)) split.kept.push_back(row);
  }
  return split;
}

std::vector<uint32_t> SampleRows(size_t rows, size_t limit, Random& random) {
  std::vector<uint32_t> sample = random.Sample(limit, rows);
  std::ranges::sort(sample);
  return sample;
}

}  // namespace kgp
