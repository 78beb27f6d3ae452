#pragma once

#include <optional>
#include <span>
#include <vector>

#include "common/data/rows.h"
#include "common/estimators/likelihood.h"
#include "common/expr/program.h"

namespace kgp {

// Of the targets, under the Gaussian process whose covariance G is the Gram matrix of a
// (ridge NOISE KERNEL) program: (y' G^-1 y + log det G) / 2. Absent if G is singular.
std::optional<LikelihoodValue> MarginalLikelihood(const Program& program,
                                                  std::span<const double> hyperparameters,
                                                  const Rows& rows, std::span<RowHints> hints = {});

// G^-1 y, which is the loss's derivative by each target, and the diagonal of G^-1.
struct InverseParts {
  std::vector<double> by_target;
  std::vector<double> diagonal;
};

// The same, with those. If it is rough, the kernel may be evaluated in floats.
std::optional<LikelihoodValue> MarginalLikelihoodWithParts(const Program& program,
                                                           std::span<const double> hyperparameters,
                                                           const Rows& rows, InverseParts& parts,
                                                           bool is_rough = false);

// That loss's expected curvature by each constant, tr(G^-1 dG G^-1 dG) / 2: the diagonal of the
// Fisher information. It is estimated from a fixed series of random probes, each of which costs a
// gradient. All zeros if G is singular.
std::vector<double> MarginalCurvatures(const Program& program, const Rows& rows, size_t probes);

}  // namespace kgp
