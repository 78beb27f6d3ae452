#include "common/estimators/warped_ridge/student_noise.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "common/estimators/ridge/solver.h"

namespace kgp {
namespace {

// Of freedom. Few rows could not tell a better number.
constexpr double kDegrees = 4;

}  // namespace

Rows Trusted(Rows rows, std::span<const double> trusts) {
  std::vector<double> weights(rows.count());
  for (size_t row = 0; row < rows.count(); ++row) weights[row] = rows.weight(row) * trusts[row];
  rows.weights() = std::move(weights);
  return rows;
}

double TrustFor(double noise, double miss, double variance, double trust) {
  constexpr int kSteps = 20;
  for (int step = 0; step < kSteps; ++step) {
    const double in_noise = noise / (noise + (variance * trust));
    const double square = in_noise * ((in_noise * miss * miss) + variance);
    trust = (kDegrees + 1) / (kDegrees + (square / noise));
  }
  return trust;
}

void UpdateTrusts(double noise, const Rows& rows, const InverseParts& parts,
                  std::span<double> trusts) {
  for (size_t row = 0; row < rows.count() && noise > 0; ++row) {
    const double scale = noise / rows.weight(row);
    // Of the prediction from the other rows.
    const double miss = parts.by_target[row] / parts.diagonal[row];
    const double variance = std::max((1 / parts.diagonal[row]) - (scale / trusts[row]), 0.0);
    trusts[row] = TrustFor(scale, miss, variance, trusts[row]);
  }
}

std::vector<double> SettledTrusts(const Program& program, std::span<const double> hyperparameters,
                                  const Rows& rows) {
  constexpr int kRounds = 3;
  std::vector<double> trusts(rows.count(), 1);
  for (int round = 0; round < kRounds; ++round) {
    std::optional<Cholesky> cholesky =
        Cholesky::Of(NoisyGram(program, hyperparameters, Trusted(rows, trusts)));
    // The solve that follows says why.
    if (!cholesky) break;
    InverseParts parts{cholesky->Solve(rows.targets())};
    parts.diagonal = std::move(*cholesky).DiagonalOfInverse();
    UpdateTrusts(hyperparameters.front(), rows, parts, trusts);
  }
  return trusts;
}

double DistrustCost(std::span<const double> trusts) {
  double cost = 0;
  for (const double trust : trusts) cost += kDegrees * (trust - std::log(trust) - 1) / 2;
  return cost;
}

}  // namespace kgp
