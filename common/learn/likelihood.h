#pragma once

#include <optional>
#include <span>
#include <vector>

#include "common/base/random.h"
#include "common/data/rows.h"
#include "common/program/program.h"

namespace kgp {

struct Likelihood {
  // The negative log likelihood, without its constant term.
  double loss = 0;
  // By each constant.
  std::vector<double> gradient;
  // The weighted sum of squared errors when each row is predicted from the others.
  double left_out_error = 0;
};

// Of the targets, under the Gaussian process whose covariance G is the Gram matrix of a
// (ridge NOISE KERNEL) program: (y' G^-1 y + log det G) / 2. Absent if G is singular.
std::optional<Likelihood> MarginalLikelihood(const Program& program,
                                             std::span<const double> constants, const Rows& rows);

// Each is 1 or -1.
std::vector<double> RandomSigns(size_t count, Random& random);

// That loss's expected curvature by each constant, tr(G^-1 dG G^-1 dG) / 2: the diagonal of the
// Fisher information. It is estimated from a fixed series of random probes, each of which costs a
// gradient. All zeros if G is singular.
std::vector<double> Curvatures(const Program& program, const Rows& rows, size_t probes);

}  // namespace kgp
