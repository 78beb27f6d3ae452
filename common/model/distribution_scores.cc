#include "common/model/distribution_scores.h"

#include <numeric>

namespace kgp {

JudgedRow Judge(const Distribution& distribution, double target, double level) {
  return {distribution.mean, target, distribution.Central(level), distribution.Crps(target),
          distribution.LogDensity(target)};
}

DistributionScores ScoreDistributions(std::span<const JudgedRow> rows, double level,
                                      std::span<const double> weights) {
  const double total = weights.empty() ? static_cast<double>(rows.size())
                                       : std::accumulate(weights.begin(), weights.end(), 0.0);
  DistributionScores scores{level};
  for (size_t row = 0; row < rows.size(); ++row) {
    const double weight = weights.empty() ? 1 : weights[row];
    scores.coverage += rows[row].IsCovered() ? weight : 0;
    scores.crps += weight / total * rows[row].crps;
    scores.log_density += weight / total * rows[row].log_density;
  }
  scores.coverage /= total;
  return scores;
}

}  // namespace kgp
