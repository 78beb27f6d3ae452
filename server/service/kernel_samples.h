// The bounded samples on which the default search tunes constants.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "common/base/random.h"
#include "common/data/rows.h"

namespace kgp {

// The first of each set of rows that agree in every feature and in the target. A repeat would teach
// the tuning that the target has no noise.
std::vector<uint32_t> DistinctRows(const Rows& rows);

// Row numbers for the last tuning, in blocks. A small table is one block. Of a large one, a random
// block shows the broad shape, and blocks of near neighbours show the detail that it is too thin
// for.
std::vector<std::vector<uint32_t>> FinalBlocks(const Rows& ranked, Random& random);

}  // namespace kgp
