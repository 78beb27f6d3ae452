#pragma once

#include <memory>

#include "common/data/rows.h"
#include "common/estimators/linear_fit.h"

namespace kgp {

// A pair's Gaussian process classifier, for a solver that works across tasks: the rows' sites make
// a linear system. `cost` is the program's C, and the rows are the pair's.
std::unique_ptr<LinearFit> MakeProbitLinearFit(double cost, const Rows& rows, uint32_t first_class);

}  // namespace kgp
