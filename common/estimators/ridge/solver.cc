#include "common/estimators/ridge/solver.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "common/expr/hyperparameters.h"
#include "common/kernel/expansion.h"
#include "common/kernel/gram.h"

namespace kgp {
namespace {

// Besides a near-singular matrix, this catches a BLAS that miscomputes on a processor newer than
// it. Either fault shows in any few hundred rows.
bool SolvesTheSystem(const Program& program, const Rows& rows, std::span<const double> solution) {
  // Rounding grows with the targets, and a row of little weight may have a huge one.
  const auto [least, most] = std::ranges::minmax(rows.targets());
  const double tolerance = 1e-4 + (1e-10 * std::max(-least, most));
  std::vector<uint32_t> checked;
  for (const Range& stride : Blocks({0, rows.count()}, 1 + (rows.count() / 256))) {
    checked.push_back(static_cast<uint32_t>(stride.end - 1));
  }
  const Rows some = Gather(rows, checked);
  const std::vector<double> hyperparameters = HyperparametersOf(program);
  const std::vector<double> diagonal = GramDiagonal(program, hyperparameters, some);
  const SymmetricMatrix own = NoisyGram(program, hyperparameters, some);
  const std::vector<double> sums = KernelSums(program, some, rows, solution);
  for (size_t place = 0; place < checked.size(); ++place) {
    const size_t row = checked[place];
    const double ridge = own.at(place, place) - diagonal[place];
    const double residual = sums[place] + (ridge * solution[row]) - rows.targets()[row];
    if (std::isnan(residual) || std::abs(residual) > tolerance) return false;
  }
  return true;
}

struct RidgeSystem {
  Cholesky cholesky;
  std::vector<double> coefficients;
};

absl::StatusOr<RidgeSystem> Solve(const Program& program, const Rows& rows) {
  if (std::optional<Cholesky> cholesky =
          Cholesky::Of(NoisyGram(program, HyperparametersOf(program), rows))) {
    std::vector<double> coefficients = cholesky->Solve(rows.targets());
    if (SolvesTheSystem(program, rows, coefficients))
      return RidgeSystem{*std::move(cholesky), std::move(coefficients)};
  }
  return absl::FailedPreconditionError(std::string(kNoAccurateInverse));
}

}  // namespace

SymmetricMatrix NoisyGram(const Program& program, std::span<const double> hyperparameters,
                          const Rows& rows) {
  return WithNoise(Gram(program, hyperparameters, rows), hyperparameters.front(), rows);
}

SymmetricMatrix WithNoise(SymmetricMatrix gram, double noise, const Rows& rows) {
  for (size_t row = 0; row < rows.count(); ++row)
    gram.at(row, row) += (kJitter * gram.at(row, row)) + (noise / rows.weight(row));
  return gram;
}

std::vector<double> NoisyGramGradient(const Program& program,
                                      std::span<const double> hyperparameters, const Rows& rows,
                                      const SymmetricMatrix& adjoint, Digits digits) {
  std::vector<double> gradient = GramGradient(program, hyperparameters, rows, adjoint, digits);
  for (size_t row = 0; row < rows.count(); ++row)
    gradient.front() += adjoint.at(row, row) / rows.weight(row);
  return gradient;
}

absl::StatusOr<RidgeSolution> SolveRidge(const Program& program, const Rows& rows,
                                         size_t first_left_out) {
  KGP_ASSIGN_OR_RETURN(RidgeSystem system, Solve(program, rows));
  std::vector<double> left_out = std::move(system.cholesky).DiagonalOfInverse(first_left_out);
  for (size_t row = first_left_out; row < rows.count(); ++row) {
    double& own = left_out[row - first_left_out];
    own = rows.targets()[row] - (system.coefficients[row] / own);
  }
  return RidgeSolution{std::move(system.coefficients), std::move(left_out)};
}

LinearSystem RidgeSystemOf(const Program& program, const Rows& rows) {
  // The solver divides by a row's noise.
  constexpr double kLeastNoise = 1e-10;
  LinearSystem system{{rows.targets().begin(), rows.targets().end()}};
  for (size_t row = 0; row < rows.count(); ++row)
    system.noises.push_back(std::max<double>(program[1].value, kLeastNoise) / rows.weight(row));
  return system;
}

}  // namespace kgp
