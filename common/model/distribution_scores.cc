#include "common/model/distribution_scores.h"

#include <algorithm>

namespace kgp {

JudgedRow Judge(const Distribution& distribution, double target, double level) {
  return {distribution.mean, target, distribution.Central(level), distribution.Crps(target),
          distribution.LogDensity(target)};
}

DistributionScores ScoreDistributions(std::span<const JudgedRow> rows, double level) {
  const auto count = static_cast<double>(rows.size());
  DistributionScores scores{
      level, static_cast<double>(std::ranges::count_if(rows, &JudgedRow::IsCovered)) / count};
  for (const JudgedRow& row : rows) {
    scores.crps += row.crps / count;
    scores.log_density += row.log_density / count;
  }
  return scores;
}

}  // namespace kgp
