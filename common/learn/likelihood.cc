#include "common/learn/likelihood.h"

#include <cmath>
#include <numeric>
#include <utility>

#include "common/learn/gram.h"

namespace kgp {

std::optional<Likelihood> MarginalLikelihood(const Program& program,
                                             std::span<const double> constants, const Rows& rows) {
  std::optional<Cholesky> cholesky = Cholesky::Of(Gram(program, constants, rows));
  if (!cholesky) return std::nullopt;
  const std::vector<double> alpha = cholesky->Solve(rows.targets());
  const double misfit = std::inner_product(alpha.begin(), alpha.end(), rows.targets().begin(), 0.0);
  const double loss = (misfit + cholesky->LogDeterminant()) / 2;

  // The loss's derivative by G is (G^-1 - alpha alpha') / 2.
  SymmetricMatrix adjoint = std::move(*cholesky).Inverse();
  double left_out_error = 0;
  for (size_t column = 0; column < adjoint.size(); ++column) {
    left_out_error += rows.weight(column) * std::pow(alpha[column] / adjoint.at(column, column), 2);
    for (size_t row = column; row < adjoint.size(); ++row) {
      adjoint.at(row, column) = (adjoint.at(row, column) - (alpha[row] * alpha[column])) / 2;
    }
  }
  return Likelihood{loss, GramGradient(program, constants, rows, adjoint), left_out_error};
}

}  // namespace kgp
