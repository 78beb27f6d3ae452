#pragma once

#include "common/data/rows.h"
#include "common/expr/program.h"

namespace kgp {

// On a wide table, ARD weights for all the features would be slow to tune, and would fit noise.
// Kernels whose weights are tied keep every feature.

// Where a list of ARD weights has too many that are not zero for these rows, it keeps those of the
// features that say most of the target, alone or in a product of two. Its sum stays the same.
Program Screened(Program program, const Rows& rows);

// A program that costs as much as the screened one would on so many rows.
Program AsIfScreened(Program program, size_t rows);

// Gives every feature a weight again in each list that may have been screened, since the choice of
// features holds the rows' targets.
Program Unscreened(Program program);

}  // namespace kgp
