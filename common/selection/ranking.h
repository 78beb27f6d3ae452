#pragma once

// How well probabilities put the rows of a class before the others.

#include <optional>
#include <vector>

#include "common/selection/metrics.h"

namespace kgp {

// What happens if every row that has at least this probability is given the class.
struct OperatingPoint {
  double threshold = 0;
  // The weight of those that have the class, and of those that do not.
  double hits = 0;
  double false_alarms = 0;
};

// One for each different probability, from the highest down, so that the last has all the rows.
// Empty unless there are rows with the class and rows without it.
std::vector<OperatingPoint> OperatingPoints(const ClassOutcomes& outcomes, size_t number);

// As scikit-learn has them. Of two classes they are the second's. Of more, the first two are means
// of each class against the rest, over those that have rows, and the last is summed over classes.
struct RankingScores {
  std::optional<double> auc;
  std::optional<double> average_precision;
  double brier = 0;
};

RankingScores ScoreRanking(const ClassOutcomes& outcomes);

}  // namespace kgp
