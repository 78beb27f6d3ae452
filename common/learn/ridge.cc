#include "common/learn/ridge.h"

#include <cmath>
#include <utility>

#include "common/learn/gram.h"
#include "common/program/constants.h"

namespace kgp {
namespace {

// Besides a near-singular matrix, this catches a BLAS that miscomputes on a processor newer than
// it.
bool SolvesTheSystem(const Program& program, const Rows& rows, std::span<const double> solution) {
  constexpr double kTolerance = 1e-4;
  const double noise = FlattenConstants(program).front();
  const std::vector<double> sums = KernelSums(program, rows, rows, solution);
  for (size_t row = 0; row < rows.count(); ++row) {
    const double residual = sums[row] + (noise * solution[row]) - rows.targets()[row];
    if (std::isnan(residual) || std::abs(residual) > kTolerance) return false;
  }
  return true;
}

}  // namespace

absl::StatusOr<RidgeFit> FitRidge(const Program& program, const Rows& rows) {
  std::optional<Cholesky> cholesky = Cholesky::Of(Gram(program, FlattenConstants(program), rows));
  RidgeFit fit;
  if (cholesky) fit.coefficients = cholesky->Solve(rows.targets());
  if (!cholesky || !SolvesTheSystem(program, rows, fit.coefficients)) {
    return BadInput(
        "the kernel's matrix has no accurate inverse. Raise NOISE in (ridge NOISE KERNEL)");
  }
  fit.left_out = std::move(*cholesky).DiagonalOfInverse();
  for (size_t row = 0; row < rows.count(); ++row) {
    fit.left_out[row] = rows.targets()[row] - (fit.coefficients[row] / fit.left_out[row]);
  }
  return fit;
}

}  // namespace kgp
