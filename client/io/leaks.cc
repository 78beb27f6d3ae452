#include "client/io/leaks.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "common/base/text.h"
#include "common/data/schema.h"

namespace kgp {
namespace {

constexpr size_t kMostRows = 2000;
// With fewer, a perfect fit may be chance.
constexpr size_t kFewestRows = 20;
// Of the target's variance.
constexpr double kMostUnexplained = 0.001;

struct Pairs {
  std::vector<double> features;
  std::vector<double> targets;
};

// Evenly spaced rows, without those that lack the feature.
Pairs SomePairs(const TableColumn& feature, const TableColumn& target) {
  Pairs pairs;
  const size_t count = std::min(kMostRows, target.values.size());
  for (size_t index = 0; index < count; ++index) {
    const size_t row = index * target.values.size() / count;
    if (std::isnan(feature.values[row])) continue;
    pairs.features.push_back(feature.values[row]);
    pairs.targets.push_back(target.values[row]);
  }
  return pairs;
}

// Zeros if all are equal.
std::vector<double> Standardised(std::vector<double> values) {
  const v1::Column scale = DescribeColumn("", values);
  for (double& value : values) value = Standardise(scale, value);
  return values;
}

bool LieOnALine(const Pairs& pairs) {
  const std::vector<double> features = Standardised(pairs.features);
  const std::vector<double> targets = Standardised(pairs.targets);
  double correlation = 0;
  for (size_t row = 0; row < features.size(); ++row)
    correlation += features[row] * targets[row] / static_cast<double>(features.size());
  return 1 - (correlation * correlation) < kMostUnexplained;
}

// As a price and its logarithm do. Ties in the target must not hide a disorder, or make an order.
bool RiseOrFallTogether(const Pairs& pairs) {
  std::map<double, double> targets;
  for (size_t row = 0; row < pairs.features.size(); ++row) {
    if (targets.try_emplace(pairs.features[row], pairs.targets[row]).first->second !=
        pairs.targets[row])
      return false;
  }
  const auto target = [](const auto& entry) { return entry.second; };
  return targets.size() >= kFewestRows && targets.begin()->second != targets.rbegin()->second &&
         (std::ranges::is_sorted(targets, std::less(), target) ||
          std::ranges::is_sorted(targets, std::greater(), target));
}

bool LabelsFixTheTarget(const Pairs& pairs) {
  const std::vector<double> targets = Standardised(pairs.targets);
  std::map<double, std::vector<double>> groups;
  for (size_t row = 0; row < targets.size(); ++row)
    groups[pairs.features[row]].push_back(targets[row]);
  double within = 0;
  for (const auto& [label, group] : groups)
    within +=
        std::pow(DescribeColumn("", group).deviation(), 2) * static_cast<double>(group.size());
  const auto spare_rows = static_cast<double>(targets.size() - groups.size());
  return spare_rows >= kFewestRows && within < kMostUnexplained * spare_rows;
}

bool GivesAway(const TableColumn& column, const TableColumn& target, const Pairs& pairs) {
  if (column.reading == Reading::kCategory) return LabelsFixTheTarget(pairs);
  if (target.reading != Reading::kClass) return LieOnALine(pairs) || RiseOrFallTogether(pairs);
  // A class's number has no order, but a column may be a code for it.
  const std::set<double> codes(pairs.features.begin(), pairs.features.end());
  return codes.size() <= target.labels.size() && LabelsFixTheTarget(pairs);
}

}  // namespace

Diagnostics LeakingColumns(const Table& table) {
  const TableColumn& target = table.columns.back();
  Diagnostics warnings;
  for (const TableColumn& column : table.columns) {
    if (column.reading != Reading::kNumber && column.reading != Reading::kCategory) continue;
    const Pairs pairs = SomePairs(column, target);
    if (pairs.targets.size() < kFewestRows || DescribeColumn("", pairs.targets).deviation() == 0)
      continue;
    if (GivesAway(column, target, pairs)) {
      warnings.push_back(
          Diagnose("target-leak",
                   fmt::format("the column {} leaks the target. If you will not know it when you "
                               "predict, name it in --ignore",
                               Quoted(column.name)),
                   {.column = column.name}));
    }
  }
  return warnings;
}

}  // namespace kgp
