#pragma once

#include <span>
#include <vector>

#include "common/model/distribution.h"

namespace kgp {

// For intervals whose level nobody named.
inline constexpr double kUsualLevel = 0.9;

// How one row's distribution did.
struct JudgedRow {
  double mean = 0;
  double target = 0;
  Interval interval;
  double crps = 0;
  double log_density = 0;

  bool IsCovered() const { return target >= interval.lower && target <= interval.upper; }
};

JudgedRow Judge(const Distribution& distribution, double target, double level);

// Means over rows. The CRPS is in the target's units, and the density per one of those.
struct DistributionScores {
  double level = 0;
  double coverage = 0;
  double crps = 0;
  double log_density = 0;
};

// There is at least one row. All count alike, as they do in calibration.
DistributionScores ScoreDistributions(std::span<const JudgedRow> rows, double level);

}  // namespace kgp
