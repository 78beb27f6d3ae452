#include "common/data/partition.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kgp {
namespace {

// The two halves share the middle tenth of the rows.
size_t HalfOf(size_t rows) { return ((rows * 11) + 10) / 20; }

std::vector<uint32_t> SortedBy(std::span<const float> column, std::vector<uint32_t> numbers) {
  std::ranges::stable_sort(numbers, {}, [column](uint32_t row) { return column[row]; });
  return numbers;
}

struct Edge {
  // Of the last sorted row that goes left.
  size_t place;
  // Every row goes to a half that holds it. Not so if equal values span the whole overlap.
  bool is_clean;
};

Edge EdgeOf(std::span<const float> column, const std::vector<uint32_t>& sorted) {
  const size_t middle = (sorted.size() - 1) / 2;
  for (size_t offset = 0; middle + offset < HalfOf(sorted.size()); ++offset) {
    for (const size_t place : {middle - offset, middle + offset}) {
      if (column[sorted[place]] < column[sorted[place + 1]]) return {place, true};
    }
  }
  return {middle, false};
}

// The target's sum of squares that eight equal bins of the sorted rows explain, plus a constant.
double Explained(const Rows& rows, const std::vector<uint32_t>& sorted) {
  double explained = 0;
  for (const Range& bin : Blocks({0, sorted.size()}, (sorted.size() + 7) / 8)) {
    double sum = 0;
    for (size_t place = bin.begin; place < bin.end; ++place) sum += rows.targets()[sorted[place]];
    explained += sum * sum / static_cast<double>(bin.size());
  }
  return explained;
}

// Between each of the rows and the `other` of its place. No gap counts for over two standard
// deviations, so that a few far rows do not decide.
template <typename Other>
double MeanSquaredGap(std::span<const float> column, std::span<const uint32_t> rows, Other other) {
  double sum = 0;
  for (size_t place = 0; place < rows.size(); ++place) {
    const double gap = column[rows[place]] - column[other(place)];
    sum += std::min(gap * gap, 4.0);
  }
  return sum / static_cast<double>(rows.size());
}

// Rows that differ in a feature that matters have little to tell each other, so a cut there loses
// least.
uint32_t FeatureToCut(const Rows& rows, const std::vector<uint32_t>& partition,
                      std::span<const double> reaches) {
  const size_t sampled = reaches.empty() ? 4096 : 512;
  std::vector<uint32_t> sample;
  for (const Range& stride : Blocks({0, partition.size()}, 1 + (partition.size() / sampled)))
    sample.push_back(partition[stride.begin]);
  std::vector<std::pair<bool, double>> merits;
  for (size_t feature = 0; feature < rows.features(); ++feature) {
    const std::span<const float> column = rows.column(feature);
    const std::vector<uint32_t> sorted = SortedBy(column, sample);
    const auto across = [&](size_t place) {
      return sorted[(place + (sorted.size() / 2)) % sorted.size()];
    };
    merits.emplace_back(EdgeOf(column, sorted).is_clean,
                        reaches.empty()
                            ? Explained(rows, sorted)
                            : MeanSquaredGap(column, sorted, across) / reaches[feature]);
  }
  return static_cast<uint32_t>(std::ranges::max_element(merits) - merits.begin());
}

}  // namespace

PartitionShape ShapeOfPartitions(size_t rows, size_t most_rows) {
  PartitionShape shape{rows, 1};
  while (shape.rows > most_rows) shape = {HalfOf(shape.rows), 2 * shape.count};
  return shape;
}

std::vector<double> ReachesOf(const Rows& rows, std::span<const uint32_t> partners) {
  // Partners may never differ in a feature that has few values.
  constexpr double kLeastReach = 0.01;
  std::vector<double> reaches(rows.features());
  for (size_t feature = 0; feature < reaches.size(); ++feature)
    reaches[feature] =
        kLeastReach + MeanSquaredGap(rows.column(feature), IndicesIn({0, rows.count()}),
                                     [partners](size_t row) { return partners[row]; });
  return reaches;
}

Partitioning MakePartitioning(const Rows& rows, size_t most_rows, std::span<const double> reaches) {
  Partitioning partitioning{.partitions = {IndicesIn({0, rows.count()})}};
  while (partitioning.partitions.front().size() > most_rows) {
    std::vector<std::vector<uint32_t>> halves;
    for (const std::vector<uint32_t>& partition : partitioning.partitions) {
      const uint32_t feature = FeatureToCut(rows, partition, reaches);
      const std::vector<uint32_t> sorted = SortedBy(rows.column(feature), partition);
      partitioning.cuts.push_back(
          {feature, rows.column(feature)[sorted[EdgeOf(rows.column(feature), sorted).place]]});
      const auto size = static_cast<ptrdiff_t>(HalfOf(partition.size()));
      std::ranges::sort(halves.emplace_back(sorted.begin(), sorted.begin() + size));
      std::ranges::sort(halves.emplace_back(sorted.end() - size, sorted.end()));
    }
    partitioning.partitions = std::move(halves);
  }
  return partitioning;
}

std::vector<std::vector<uint32_t>> Route(std::span<const Cut> cuts, const Rows& rows) {
  std::vector<std::vector<uint32_t>> routed(cuts.size() + 1);
  for (uint32_t row = 0; row < rows.count(); ++row) {
    size_t node = 0;
    while (node < cuts.size()) {
      node = (2 * node) + (rows.column(cuts[node].feature)[row] <= cuts[node].threshold ? 1 : 2);
    }
    routed[node - cuts.size()].push_back(row);
  }
  return routed;
}

}  // namespace kgp
