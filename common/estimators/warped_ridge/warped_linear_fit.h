#pragma once

#include <memory>

#include "common/estimators/linear_fit.h"
#include "common/estimators/warped_ridge/target_warp.h"
#include "common/expr/program.h"

namespace kgp {

// Ridge on the warped targets, for a solver that works across tasks.
std::unique_ptr<LinearFit> MakeWarpedLinearFit(const Program& program, const TargetWarp& warp,
                                               const Rows& rows);

}  // namespace kgp
