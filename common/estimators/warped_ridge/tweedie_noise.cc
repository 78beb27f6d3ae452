#include "common/estimators/warped_ridge/tweedie_noise.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "common/estimators/ridge/solver.h"

namespace kgp {
namespace {

// The logarithm of a ratio. No target lies under the warp's floor, so no mean does either.
double LogRatioAt(const TargetWarp& warp, double latent) {
  return std::clamp(warp.bend * latent, std::log(TargetWarp::kFloor), 30.0);
}

double Centre(Rows& rows) {
  double level = 0;
  for (size_t row = 0; row < rows.count(); ++row) level += rows.weight(row) * rows.targets()[row];
  level /= rows.TotalWeight();
  for (double& target : rows.targets()) target -= level;
  return level;
}

}  // namespace

WorkingRow WorkingRowAt(const TargetWarp& warp, double target, double latent) {
  const double logarithm = LogRatioAt(warp, latent);
  const double mean = std::exp(logarithm);
  return {(logarithm + (warp.Ratio(target) / mean) - 1) / warp.bend, std::sqrt(mean)};
}

std::vector<double> StartingLatents(const TargetWarp& warp, const Rows& rows,
                                    std::vector<double> fitted) {
  double actual = 1;
  double predicted = 1;
  for (size_t row = 0; row < rows.count(); ++row) {
    actual += rows.weight(row) * warp.Stretch(rows.targets()[row]);
    predicted += rows.weight(row) * std::exp(LogRatioAt(warp, fitted[row]));
  }
  for (double& latent : fitted) latent += std::log(actual / predicted) / warp.bend;
  return fitted;
}

double NextLatent(const TargetWarp& warp, double latent, double fitted) {
  const double step = warp.bend * (fitted - latent);
  return (LogRatioAt(warp, latent) + std::copysign(std::log1p(std::abs(step)), step)) / warp.bend;
}

Unwarping SettleWorkingRows(const Program& program, std::span<const double> hyperparameters,
                            Rows& rows) {
  constexpr int kRounds = 2;
  const TargetWarp warp{hyperparameters[1]};
  const Rows plain = rows.WithFeatures(0);
  Unwarping unwarping = WarpTargets(warp, rows);
  rows.weights().resize(rows.count(), 1);
  std::vector<double> latents;
  for (int round = 0; round < kRounds; ++round) {
    std::optional<Cholesky> cholesky = Cholesky::Of(NoisyGram(program, hyperparameters, rows));
    // The solve that follows says why.
    if (!cholesky) break;
    std::vector<double> fitted = cholesky->Solve(rows.targets());
    const std::vector<double> diagonal = std::move(*cholesky).DiagonalOfInverse();
    for (size_t row = 0; row < rows.count(); ++row) {
      fitted[row] = unwarping.level + rows.targets()[row] - (fitted[row] / diagonal[row]);
      if (round > 0) fitted[row] = NextLatent(warp, latents[row], fitted[row]);
    }
    latents = round > 0 ? std::move(fitted) : StartingLatents(warp, plain, std::move(fitted));
    for (size_t row = 0; row < rows.count(); ++row) {
      const WorkingRow working = WorkingRowAt(warp, plain.targets()[row], latents[row]);
      rows.targets()[row] = working.target;
      rows.weights()[row] = plain.weight(row) * working.weight;
    }
    unwarping.level = Centre(rows);
    unwarping.ceiling = std::ranges::max(latents);
  }
  return unwarping;
}

}  // namespace kgp
