#include "common/estimators/ridge/marginal_likelihood.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "common/base/random.h"
#include "common/estimators/ridge/solver.h"
#include "common/expr/hyperparameters.h"

namespace kgp {

std::optional<LikelihoodValue> MarginalLikelihood(const Program& program,
                                                  std::span<const double> hyperparameters,
                                                  const Rows& rows, std::span<RowHints> hints) {
  InverseParts parts;
  return MarginalLikelihoodWithParts(program, hyperparameters, rows, parts, !hints.empty());
}

std::optional<LikelihoodValue> MarginalLikelihoodWithParts(const Program& program,
                                                           std::span<const double> hyperparameters,
                                                           const Rows& rows, InverseParts& parts,
                                                           bool is_rough) {
  const double noise = hyperparameters.front();
  const double heaviest = rows.weights().empty() ? 1 : std::ranges::max(rows.weights());
  RoughGram gram = GramBesideNoise(program, hyperparameters, rows, is_rough ? noise / heaviest : 0);
  std::optional<Cholesky> cholesky = Cholesky::Of(WithNoise(std::move(gram.matrix), noise, rows));
  if (!cholesky) return std::nullopt;
  parts = {cholesky->Solve(rows.targets())};
  const std::vector<double>& alpha = parts.by_target;
  const double misfit = std::inner_product(alpha.begin(), alpha.end(), rows.targets().begin(), 0.0);
  const double loss = (misfit + cholesky->LogDeterminant()) / 2;

  // The loss's derivative by G is (G^-1 - alpha alpha') / 2.
  SymmetricMatrix adjoint = std::move(*cholesky).Inverse();
  for (size_t column = 0; column < adjoint.size(); ++column) {
    parts.diagonal.push_back(adjoint.at(column, column));
    for (size_t row = column; row < adjoint.size(); ++row)
      adjoint.at(row, column) = (adjoint.at(row, column) - (alpha[row] * alpha[column])) / 2;
  }
  return LikelihoodValue{loss,
                         NoisyGramGradient(program, hyperparameters, rows, adjoint, gram.digits)};
}

// If u and v are independent, each with covariance G^-1, then u' dG v has that trace as its
// variance.
std::vector<double> MarginalCurvatures(const Program& program, const Rows& rows, size_t probes) {
  const std::vector<double> hyperparameters = HyperparametersOf(program);
  std::vector<double> curvatures(hyperparameters.size());
  const std::optional<Cholesky> cholesky = Cholesky::Of(NoisyGram(program, hyperparameters, rows));
  if (!cholesky) return curvatures;
  Random random(0, Purpose::kProbes);
  const auto draw = [&] { return cholesky->SolveTransposed(RandomSigns(rows.count(), random)); };
  SymmetricMatrix adjoint(rows.count());
  for (size_t probe = 0; probe < probes; ++probe) {
    const std::vector<double> u = draw();
    const std::vector<double> v = draw();
    for (size_t column = 0; column < adjoint.size(); ++column) {
      for (size_t row = column; row < adjoint.size(); ++row)
        adjoint.at(row, column) = ((u[row] * v[column]) + (v[row] * u[column])) / 2;
    }
    const std::vector<double> slopes = NoisyGramGradient(program, hyperparameters, rows, adjoint);
    for (size_t place = 0; place < slopes.size(); ++place)
      curvatures[place] += slopes[place] * slopes[place] / static_cast<double>(2 * probes);
  }
  return curvatures;
}

}  // namespace kgp
