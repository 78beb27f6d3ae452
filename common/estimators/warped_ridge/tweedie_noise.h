#pragma once

// Counts and claims: the warp is a logarithmic link, and the variance grows as the mean to the
// power 1.5. Each row then stands in a Gaussian fit with a working target and weight, as in Breslow
// and Clayton, "Approximate Inference in Generalized Linear Mixed Models".

#include <span>
#include <vector>

#include "common/data/rows.h"
#include "common/estimators/warped_ridge/target_warp.h"
#include "common/expr/program.h"

namespace kgp {

struct WorkingRow {
  // Warped, and not centred.
  double target = 0;
  // A factor for the row's own weight.
  double weight = 1;
};

// For a row whose warped mean the other rows put at `latent`. If its own target had a say, a narrow
// kernel could pass the noise off as signal, and fit medians.
WorkingRow WorkingRowAt(const TargetWarp& warp, double target, double latent);

// Where that thought starts, from a ridge's fit to the warped targets. Those fall short of the
// warped means, so it is raised until the means add up.
std::vector<double> StartingLatents(const TargetWarp& warp, const Rows& rows,
                                    std::vector<double> fitted);

// Where it goes next. Newton's method overshoots an exponential, so long steps shrink.
double NextLatent(const TargetWarp& warp, double latent, double fitted);

// Replaces the targets and weights with working ones, after a few rounds. It centres them too.
Unwarping SettleWorkingRows(const Program& program, std::span<const double> hyperparameters,
                            Rows& rows);

}  // namespace kgp
