// Kernel ridge regression: solves (K + noise / weights) coefficients = targets, exactly. The
// program is (ridge NOISE KERNEL), and the rows have ranks. It fails if the
// system has no accurate solution.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "common/base/status.h"
#include "common/data/rows.h"
#include "common/estimators/linear_fit.h"
#include "common/expr/program.h"
#include "common/kernel/gram.h"
#include "common/linalg/cholesky.h"

namespace kgp {

// The kernel's matrix, with the jitter and the noise over each row's weight on its diagonal.
SymmetricMatrix NoisyGram(const Program& program, std::span<const double> hyperparameters,
                          const Rows& rows);

// Puts those on a matrix that lacks them.
SymmetricMatrix WithNoise(SymmetricMatrix gram, double noise, const Rows& rows);

// As GramGradient, for that matrix.
std::vector<double> NoisyGramGradient(const Program& program,
                                      std::span<const double> hyperparameters, const Rows& rows,
                                      const SymmetricMatrix& adjoint,
                                      Digits digits = Digits::kDouble);

// The message of that failure, whose code is kFailedPrecondition.
inline constexpr std::string_view kNoAccurateInverse =
    "the kernel's matrix has no accurate inverse. Raise NOISE in (ridge NOISE KERNEL)";

struct RidgeSolution {
  // For KernelSums, one for each row.
  std::vector<double> coefficients;
  // For each of the last rows, what a fit to all the others would predict.
  std::vector<double> left_out;
};

// Those begin at `first_left_out`, and cost the cube of their number.
absl::StatusOr<RidgeSolution> SolveRidge(const Program& program, const Rows& rows,
                                         size_t first_left_out);

// Past this many rows, iteration costs less than a factorisation.
inline constexpr size_t kDirectRidgeRows = 4000;

// The same system, for a solver that works across tasks.
LinearSystem RidgeSystemOf(const Program& program, const Rows& rows);

}  // namespace kgp
