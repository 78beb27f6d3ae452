#include "common/data/sampling.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <numeric>

#include "common/base/sorting.h"

namespace kgp {
namespace {

// Puts the rows group after group, in the order of time or else at random. Returns where each ends.
std::vector<size_t> ArrangeGroups(std::vector<uint32_t>& rows, const Grouping& grouping,
                                  Random& random) {
  std::vector<size_t> ends;
  if (grouping.groups.empty()) {
    ends.resize(rows.size());
    std::iota(ends.begin(), ends.end(), 1);
    return ends;
  }
  std::map<uint32_t, std::vector<uint32_t>> by_number;
  for (const uint32_t row : rows) by_number[grouping.groups[row]].push_back(row);
  std::vector<std::vector<uint32_t>> groups;
  groups.reserve(by_number.size());
  for (auto& entry : by_number) groups.push_back(std::move(entry.second));
  if (!grouping.is_in_time) {
    groups = Gather(groups, random.Sample(groups.size(), groups.size()));
  }

  rows.clear();
  for (const std::vector<uint32_t>& group : groups) {
    rows.insert(rows.end(), group.begin(), group.end());
    ends.push_back(rows.size());
  }
  return ends;
}

size_t NearestTo(size_t place, std::span<const size_t> ends) {
  return *std::ranges::min_element(
      ends, {}, [place](size_t end) { return std::max(end, place) - std::min(end, place); });
}

// A lone group is held out whole, which leaves the caller too few rows to go on with.
std::vector<uint32_t> LastGroups(size_t wanted, const Grouping& grouping, Random& random) {
  std::vector<uint32_t> rows = IndicesIn({0, grouping.groups.size()});
  std::vector<size_t> ends = ArrangeGroups(rows, grouping, random);
  ends.pop_back();
  const size_t kept = ends.empty() ? 0 : NearestTo(rows.size() - wanted, ends);
  rows.erase(rows.begin(), rows.begin() + static_cast<ptrdiff_t>(kept));
  SortNumbers(rows);
  return rows;
}

}  // namespace

size_t HeldOutCount(size_t rows, double fraction) {
  if (fraction == 0 || rows == 0) return 0;
  return std::max<size_t>(1, std::lround(fraction * static_cast<double>(rows)));
}

Split SplitRows(size_t rows, double fraction, Random& random, const Grouping& grouping) {
  const size_t wanted = HeldOutCount(rows, fraction);
  Split split{.held_out = grouping.groups.empty() || wanted == 0
                              ? SampleRows(rows, wanted, random)
                              : LastGroups(wanted, grouping, random)};
  std::ranges::set_difference(IndicesIn({0, rows}), split.held_out, std::back_inserter(split.kept));
  return split;
}

std::vector<uint32_t> Fold::Allowed(size_t count) const {
  std::vector<uint32_t> allowed = IndicesIn({0, count});
  std::erase_if(allowed, [&](uint32_t row) { return LeftOut(count).Contains(row); });
  return allowed;
}

std::vector<uint32_t> RowsOf(std::span<const Fold> folds) {
  std::vector<uint32_t> rows;
  for (const Fold& fold : folds) std::ranges::copy(IndicesIn(fold.rows), std::back_inserter(rows));
  return rows;
}

v1::Fold FoldToProto(const Fold& fold) {
  v1::Fold message;
  message.set_begin(static_cast<uint32_t>(fold.rows.begin));
  message.set_end(static_cast<uint32_t>(fold.rows.end));
  message.set_from_earlier_rows(fold.from_earlier_rows);
  message.set_is_row_by_row(fold.is_row_by_row);
  return message;
}

absl::StatusOr<Fold> FoldFromProto(const v1::Fold& message, size_t rows) {
  if (message.begin() > message.end() || message.end() > rows)
    return BadInput("a fold lies outside the shard");
  if (message.begin() == message.end()) return BadInput("a fold is empty");
  if (message.is_row_by_row() && message.end() != rows)
    return BadInput("a fold that goes row by row must end the shard");
  return Fold{
      {message.begin(), message.end()}, message.from_earlier_rows(), message.is_row_by_row()};
}

FoldedSample SampleFolds(size_t rows, size_t limit, size_t folds, Random& random,
                         const Grouping& grouping) {
  FoldedSample sample{.rows = random.Sample(limit, rows)};
  const std::vector<size_t> ends = ArrangeGroups(sample.rows, grouping, random);
  size_t begin = 0;
  for (size_t fold = 1; fold <= folds; ++fold) {
    const size_t end = NearestTo(fold * sample.rows.size() / folds, ends);
    if (end > begin) sample.folds.push_back({{begin, end}, grouping.is_in_time});
    begin = end;
  }
  if (grouping.is_in_time && sample.folds.size() > 1) sample.folds.erase(sample.folds.begin());
  return sample;
}

FoldedSample Tenths(size_t rows, Random& random, const Grouping& grouping) {
  FoldedSample sample = SampleFolds(rows, rows, 10, random, grouping);
  if (grouping.is_in_time) {
    std::erase_if(sample.folds, [rows](const Fold& fold) { return 2 * fold.rows.end <= rows; });
    std::ranges::reverse(sample.folds);
  }
  return sample;
}

Split SplitAt(const FoldedSample& sample, const Fold& fold) {
  Split split{Gather(sample.rows, fold.Allowed(sample.rows.size())),
              Gather(sample.rows, IndicesIn(fold.rows))};
  SortNumbers(split.kept);
  SortNumbers(split.held_out);
  return split;
}

std::vector<uint32_t> SampleRows(size_t rows, size_t limit, Random& random) {
  std::vector<uint32_t> sample = random.Sample(limit, rows);
  SortNumbers(sample);
  return sample;
}

}  // namespace kgp
