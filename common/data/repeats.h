#pragma once

#include <cstdint>
#include <vector>

#include "common/data/rows.h"

namespace kgp {

// How the targets vary within sets of rows that agree in every feature.
struct Scatter {
  // The sum of squares about each set's mean, and its degrees of freedom.
  double squares = 0;
  double repeats = 0;
};

struct Repeats {
  // The first of each set of rows that agree in every feature and in the target, in rising order.
  std::vector<uint32_t> distinct;
  Scatter scatter;
};

Repeats FindRepeats(const Rows& rows);

}  // namespace kgp
