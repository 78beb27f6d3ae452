#include "client/io/extreme_targets.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "common/base/sorting.h"
#include "common/base/text.h"
#include "common/data/duplicates.h"
#include "common/data/schema.h"

namespace kgp {
namespace {

constexpr size_t kFewestTargets = 20;

// How many values to try setting aside at one end: a few of any kind, or up to a third that are
// equal. Many zeros are no code.
std::vector<size_t> CountsToTry(const std::vector<double>& sorted, double end) {
  constexpr size_t kMostSlips = 20;
  std::vector<size_t> counts;
  for (size_t count = 0; count <= std::min(kMostSlips, 1 + (sorted.size() / 50)); ++count)
    counts.push_back(count);
  const auto equal = static_cast<size_t>(std::ranges::count(sorted, end));
  if (end != 0 && 3 * equal <= sorted.size()) counts.push_back(equal);
  return counts;
}

// The rest, if some values lie beyond it by several times its width, and it has no heavy tail
// itself.
std::optional<Range> BulkOf(const std::vector<double>& sorted) {
  constexpr double kLeastGap = 5;
  // Of its width over that of its middle 80%. A normal sample's is about 2.5.
  constexpr double kLightTail = 4;
  constexpr double kMostSkew = 20;
  for (const size_t low : CountsToTry(sorted, sorted.front())) {
    for (const size_t high : CountsToTry(sorted, sorted.back())) {
      const Range bulk{low, sorted.size() - high};
      const double width = sorted[bulk.end - 1] - sorted[low];
      const double middle =
          sorted[bulk.end - 1 - (bulk.size() / 10)] - sorted[low + (bulk.size() / 10)];
      // The next value of a skewed sample may lie much further out.
      const double median = sorted[low + (bulk.size() / 2)];
      const double below = median - sorted[low];
      const auto least_gap = [width](double own_side, double other_side) {
        return kLeastGap * width *
               std::max(1.0, own_side / std::max(other_side, width / kMostSkew));
      };
      const bool is_apart =
          (low == 0 || sorted[low] - sorted[low - 1] > least_gap(below, width - below)) &&
          (high == 0 || sorted[bulk.end] - sorted[bulk.end - 1] > least_gap(width - below, below));
      if (low + high > 0 && width > 0 && is_apart && width <= kLightTail * middle) return bulk;
    }
  }
  return std::nullopt;
}

// Whether a feature tells these rows from all the others, as a plan does its price, or a closed
// shop its sales. One or two rows would often pass by chance.
bool AFeatureSinglesOut(const Table& table, const std::vector<bool>& is_chosen) {
  if (std::ranges::count(is_chosen, true) < 3) return false;
  return std::ranges::any_of(table.columns, [&is_chosen](const TableColumn& column) {
    if (column.reading != Reading::kNumber && column.reading != Reading::kCategory) return false;
    std::set<double> own;
    for (size_t row = 0; row < is_chosen.size(); ++row) {
      if (is_chosen[row] && std::isnan(column.values[row])) return false;
      if (is_chosen[row]) own.insert(column.values[row]);
    }
    if (3 * std::ssize(own) > std::ranges::count(is_chosen, true)) return false;
    for (size_t row = 0; row < is_chosen.size(); ++row) {
      if (!is_chosen[row] && !std::isnan(column.values[row]) && own.contains(column.values[row]))
        return false;
    }
    return true;
  });
}

// The only negative value, if it is whole and repeats or is all nines; or nines far above the next
// value.
std::optional<double> LikelyCode(const std::vector<double>& sorted) {
  const auto is_nines = [](double value) {
    const std::string digits = fmt::format("{}", std::abs(value));
    return digits.size() > 1 && digits.find_first_not_of('9') == std::string::npos;
  };
  const double least = sorted.front();
  const double most = sorted.back();
  const auto second = std::ranges::upper_bound(sorted, least);
  if (second == sorted.end()) return std::nullopt;
  // A scale such as -1, 0, 1 has few values.
  if (HasMoreValuesThan(sorted, kFewestTargets - 1) && least < 0 && *second >= 0 &&
      least == std::floor(least) && (sorted[2] == least || is_nines(least)))
    return least;
  if (is_nines(most) && most > 3 * std::abs(*(std::ranges::lower_bound(sorted, most) - 1)))
    return most;
  return std::nullopt;
}

}  // namespace

absl::StatusOr<Diagnostics> CheckExtremeTargets(const std::string& path, const Table& table,
                                                const v1::RunSpec::Table& spec) {
  const TableColumn& column = table.columns.back();
  if (column.reading == Reading::kClass || spec.keep_extreme_targets() ||
      table.rows() < kFewestTargets)
    return Diagnostics();
  std::vector<double> sorted = column.values;
  SortNumbers(sorted);
  const auto line_of = [&](double value) {
    return table.lines[std::ranges::find(column.values, value) - column.values.begin()];
  };
  const auto cell = [&](double value) {
    const auto count = static_cast<size_t>(std::ranges::count(sorted, value));
    return fmt::format("{}, column {}: the target is {}{}", LineOf(path, line_of(value)),
                       Quoted(column.name), value,
                       count > 1 ? fmt::format(", as in {}", Counted(count - 1, "other row")) : "");
  };

  // What a logarithm draws in is not extreme. One that fails is refused later.
  std::vector<double> fitted = sorted;
  if (spec.target_transform() == "log" || spec.target_transform() == "log1p") {
    for (double& value : fitted)
      value = Transformed(
          spec.target_transform() == "log" ? v1::Transform::KIND_LOG : v1::Transform::KIND_LOG1P,
          value);
    if (!std::isfinite(fitted.front())) fitted = sorted;
  }
  const auto is_explained = [&](Range bulk) {
    std::vector<bool> is_outside;
    is_outside.reserve(sorted.size());
    for (const double target : column.values)
      is_outside.push_back(target < sorted[bulk.begin] || target > sorted[bulk.end - 1]);
    // A code in a feature too, where a sensor failed, explains nothing.
    return !LikelyCode(sorted) && AFeatureSinglesOut(table, is_outside);
  };
  if (const std::optional<Range> bulk = BulkOf(fitted); bulk && !is_explained(*bulk)) {
    const double extreme = bulk->begin > 0 ? sorted.front() : sorted.back();
    if (line_of(extreme) == 0) return Diagnostics();
    return BadInput(
        "{}, while {} of the {} lie between {} and {}. A model would follow it. If it means "
        "\"unknown\" or is a mistake, pass --na {} or correct it. If it is real, pass "
        "--keep-extreme-targets",
        cell(extreme), Grouped(bulk->size()), Counted(sorted.size(), "target"), sorted[bulk->begin],
        sorted[bulk->end - 1], extreme);
  }
  const std::optional<double> code = LikelyCode(sorted);
  if (!code || line_of(*code) == 0) return Diagnostics();
  return Diagnostics{
      Diagnose("extreme-value",
               fmt::format("{}, and no other is near that. If it means \"unknown\", pass --na {}",
                           cell(*code), *code),
               {FileName(path), line_of(*code), column.name})};
}

}  // namespace kgp
