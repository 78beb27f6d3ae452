#include "common/data/repeats.h"

#include <algorithm>
#include <compare>
#include <span>

namespace kgp {
namespace {

std::partial_ordering CompareFeatures(const Rows& rows, size_t left, size_t right) {
  for (size_t feature = 0; feature < rows.features(); ++feature) {
    const std::span<const float> column = rows.column(feature);
    if (column[left] != column[right]) return column[left] <=> column[right];
  }
  return std::partial_ordering::equivalent;
}

}  // namespace

Repeats FindRepeats(const Rows& rows) {
  std::vector<uint32_t> order = IndicesIn({0, rows.count()});
  std::ranges::stable_sort(order, [&rows](uint32_t left, uint32_t right) {
    const std::partial_ordering by_features = CompareFeatures(rows, left, right);
    return std::is_eq(by_features) ? rows.targets()[left] < rows.targets()[right]
                                   : std::is_lt(by_features);
  });

  Repeats repeats;
  // Welford's running mean, within the current set.
  double count = 0;
  double mean = 0;
  for (size_t place = 0; place < order.size(); ++place) {
    const double target = rows.targets()[order[place]];
    const bool is_repeat =
        place > 0 && std::is_eq(CompareFeatures(rows, order[place - 1], order[place]));
    if (!is_repeat || target != rows.targets()[order[place - 1]])
      repeats.distinct.push_back(order[place]);
    count = is_repeat ? count + 1 : 1;
    const double offset = target - mean;
    mean = is_repeat ? mean + (offset / count) : target;
    repeats.scatter.squares += offset * (target - mean);
    if (is_repeat) ++repeats.scatter.repeats;
  }
  std::ranges::sort(repeats.distinct);
  return repeats;
}

}  // namespace kgp
