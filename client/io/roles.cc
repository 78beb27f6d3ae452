#include "client/io/roles.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "common/base/hash.h"
#include "common/data/limits.h"
#include "common/data/schema.h"

namespace kgp {

double MeanWeight(const Table& table) {
  const TableColumn* column = table.Find(Reading::kWeight);
  return column == nullptr ? 0 : DescribeColumn("", column->values).mean();
}

std::vector<double> WeightsOf(const Table& table) {
  const TableColumn* column = table.Find(Reading::kWeight);
  if (column == nullptr) return {};
  const double mean = MeanWeight(table);
  std::vector<double> weights = column->values;
  for (double& weight : weights) weight = weight > 0 ? std::max(weight / mean, kLeastWeight) : 0;
  return weights;
}

std::vector<uint32_t> RowsThatCount(const Table& table) {
  const TableColumn* column = table.Find(Reading::kWeight);
  std::vector<uint32_t> rows;
  for (uint32_t row = 0; row < table.rows(); ++row) {
    if (column == nullptr || column->values[row] > 0) rows.push_back(row);
  }
  return rows;
}

GroupKeys KeysOf(const Table& table) {
  GroupKeys keys;
  if (const TableColumn* time = table.Find(Reading::kTime)) keys.times = time->values;
  if (const TableColumn* group = table.Find(Reading::kGroup)) {
    std::vector<uint64_t> by_label(group->labels.size());
    std::ranges::transform(group->labels, by_label.begin(), ShortHash);
    for (const double place : group->values)
      keys.groups.push_back(by_label[static_cast<size_t>(place)]);
  }
  return keys;
}

std::vector<uint32_t> GroupsOf(const GroupKeys& keys) {
  Table table{.lines = std::vector<size_t>(std::max(keys.groups.size(), keys.times.size()))};
  if (!keys.times.empty())
    table.columns.push_back({.reading = Reading::kTime, .values = keys.times});
  if (!keys.groups.empty()) {
    TableColumn& column = table.columns.emplace_back(TableColumn{.reading = Reading::kGroup});
    std::unordered_map<uint64_t, size_t> places;
    for (const uint64_t key : keys.groups)
      column.values.push_back(
          static_cast<double>(places.try_emplace(key, places.size()).first->second));
    column.labels.resize(places.size());
  }
  return GroupsOf(table);
}

std::vector<uint32_t> GroupsOf(const Table& table) {
  const TableColumn* group = table.Find(Reading::kGroup);
  const TableColumn* time = table.Find(Reading::kTime);
  if (group == nullptr && time == nullptr) return {};

  // A time, and then a group.
  std::vector<std::pair<double, double>> keys(table.rows());
  for (size_t row = 0; row < keys.size(); ++row) {
    keys[row] = {time != nullptr ? time->values[row] : 0,
                 group != nullptr ? group->values[row] : 0};
  }
  if (group != nullptr) {
    std::vector<double> last_times(group->labels.size(), -HUGE_VAL);
    const auto last_time = [&](double label) -> double& {
      return last_times[static_cast<size_t>(label)];
    };
    for (const auto& [moment, label] : keys) last_time(label) = std::max(last_time(label), moment);
    for (auto& [moment, label] : keys) moment = last_time(label);
  }

  std::vector<std::pair<double, double>> sorted = keys;
  std::ranges::sort(sorted);
  std::vector<uint32_t> numbers;
  numbers.reserve(keys.size());
  for (const auto& key : keys)
    numbers.push_back(
        static_cast<uint32_t>(std::ranges::lower_bound(sorted, key) - sorted.begin()));
  return numbers;
}

}  // namespace kgp
