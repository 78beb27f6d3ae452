#include "common/selection/ranking.h"

#include <algorithm>
#include <functional>

namespace kgp {

std::vector<OperatingPoint> OperatingPoints(const ClassOutcomes& outcomes, size_t number) {
  std::vector<uint32_t> rows = IndicesIn({0, outcomes.actual.size()});
  std::erase_if(rows, [&outcomes](uint32_t row) { return outcomes.weight(row) == 0; });
  const auto probability = [&](uint32_t row) { return outcomes.Of(row)[number]; };
  std::ranges::stable_sort(rows, std::greater(), probability);
  std::vector<OperatingPoint> points;
  OperatingPoint all;
  for (const uint32_t row : rows) {
    if (!points.empty() && probability(row) == all.threshold) points.pop_back();
    all.threshold = probability(row);
    (outcomes.actual[row] == static_cast<double>(number) ? all.hits : all.false_alarms) +=
        outcomes.weight(row);
    points.push_back(all);
  }
  if (all.hits == 0 || all.false_alarms == 0) points.clear();
  return points;
}

RankingScores ScoreRanking(const ClassOutcomes& outcomes) {
  const bool has_two = outcomes.classes == 2;
  double area = 0;
  double precision = 0;
  double curves = 0;
  for (size_t number = has_two ? 1 : 0; number < outcomes.classes; ++number) {
    const std::vector<OperatingPoint> points = OperatingPoints(outcomes, number);
    if (points.empty()) continue;
    ++curves;
    const OperatingPoint& all = points.back();
    OperatingPoint last;
    for (const OperatingPoint& point : points) {
      area += (point.false_alarms - last.false_alarms) / all.false_alarms *
              (point.hits + last.hits) / (2 * all.hits);
      precision +=
          (point.hits - last.hits) / all.hits * point.hits / (point.hits + point.false_alarms);
      last = point;
    }
  }
  const double brier = ScoreClasses(outcomes).brier / (has_two ? 2 : 1);
  if (curves == 0) return {.brier = brier};
  return {area / curves, precision / curves, brier};
}

}  // namespace kgp
