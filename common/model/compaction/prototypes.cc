#include "common/model/compaction/prototypes.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <optional>
#include <tuple>
#include <utility>

#include "common/data/classes.h"
#include "common/data/schema.h"
#include "common/model/pair_matrix.h"

namespace kgp {
namespace {

// A code that no query has, since an unknown label has the one before.
float NoLabel(const v1::Column& feature) { return static_cast<float>(CodeCount(feature) + 1); }

// What most of the values are, if anything is.
std::optional<float> Majority(const std::vector<float>& values) {
  for (const float value : values) {
    if (2 * std::ranges::count(values, value) > std::ssize(values)) return value;
  }
  return std::nullopt;
}

std::vector<float> ValuesAt(std::span<const float> column, const std::vector<uint32_t>& places) {
  std::vector<float> values(places.size());
  std::ranges::transform(places, values.begin(), [&](uint32_t place) { return column[place]; });
  return values;
}

float Average(const std::vector<float>& values) {
  double sum = 0;
  for (const float value : values) sum += value;
  return static_cast<float>(sum / static_cast<double>(values.size()));
}

}  // namespace

Prototypes::Prototypes(const Predictor& predictor, const v1::Schema& schema, const Rows& training,
                       std::span<const uint32_t> rows)
    : predictor_(predictor),
      schema_(schema),
      used_(predictor.WithoutUnused(training)),
      rare_cells_(used_, schema) {
  constexpr size_t kFewestForCommon = 10;
  for (uint32_t row = 0; row < used_.count(); ++row)
    training_rows_[RowAt(used_, row)].push_back(row);
  std::vector<bool> is_pooled(used_.count());
  for (const uint32_t row : rows) {
    const std::vector<uint32_t>& equal = training_rows_.at(RowAt(used_, row));
    if (is_pooled[equal.front()]) continue;
    is_pooled[equal.front()] = true;
    pool_.push_back(row);
    is_common_.push_back(!rare_cells_.AreIn(row) && GroupsAmong(used_, equal) >= kFewestForCommon);
  }
  pooled_ = predictor.ranks().Apply(Gather(used_, pool_));
  is_taken_.resize(pool_.size());
}

size_t Prototypes::Capacity() const {
  const auto common = static_cast<size_t>(std::ranges::count(is_common_, true));
  return common + ((pool_.size() - common) / kRowsInPrototype);
}

std::vector<double> Prototypes::Distances(const Rows& rows, const Rows& others) const {
  if (HasKernel(predictor_)) return DistanceMatrix(predictor_, rows, others).value();
  // An evolved measure need not be a distance.
  std::vector<double> distances(rows.count() * others.count());
  for (size_t feature = 0; feature < rows.features(); ++feature) {
    for (size_t pair = 0; pair < distances.size(); ++pair)
      distances[pair] += std::abs(rows.ranks(feature)[pair / others.count()] -
                                  others.ranks(feature)[pair % others.count()]);
  }
  return distances;
}

std::vector<uint32_t> Prototypes::NearestTo(const std::vector<uint32_t>& rows) const {
  const std::vector<double> distances =
      Distances(predictor_.ranks().Apply(Gather(used_, rows)), AsRows());
  std::vector<uint32_t> nearest;
  for (const Range& range : Blocks({0, distances.size()}, count())) {
    const auto own = std::span(distances).subspan(range.begin, range.size());
    nearest.push_back(static_cast<uint32_t>(std::ranges::min_element(own) - own.begin()));
  }
  return nearest;
}

void Prototypes::Grow(std::span<const uint32_t> seeds, size_t count) {
  constexpr size_t kSeedsAtOnce = 128;
  while (!seeds.empty() && prototypes_.size() < count) {
    std::vector<uint32_t> some;
    for (; !seeds.empty() && some.size() < kSeedsAtOnce; seeds = seeds.subspan(1)) {
      if (!is_taken_[seeds.front()]) some.push_back(seeds.front());
    }
    if (some.empty()) return;
    const std::vector<double> distances = Distances(Gather(pooled_, some), pooled_);
    for (size_t seed = 0; seed < some.size() && prototypes_.size() < count; ++seed) {
      if (!is_taken_[some[seed]])
        Start(some[seed], std::span(distances).subspan(seed * pool_.size(), pool_.size()));
    }
  }
}

std::vector<uint32_t> Prototypes::PlacesAround(uint32_t seed,
                                               std::span<const double> distances) const {
  const auto remoteness = [&](uint32_t place) {
    // A prototype between two classes would speak for neither.
    const bool is_foreign =
        HasClasses(schema_.target()) && pooled_.targets()[place] != pooled_.targets()[seed];
    return std::tuple(is_foreign, std::fmin(distances[place], HUGE_VAL), place);
  };
  std::vector<uint32_t> free = IndicesIn({0, pool_.size()});
  // A common row is known, and so would give the others away.
  std::erase_if(
      free, [&](uint32_t place) { return place == seed || is_taken_[place] || is_common_[place]; });
  std::ranges::make_heap(free, std::greater(), remoteness);
  std::vector<uint32_t> places = {seed};
  for (; places.size() < std::min(kRowsInPrototype, pool_.size()); free.pop_back()) {
    if (free.empty()) return {};
    std::ranges::pop_heap(free, std::greater(), remoteness);
    if (std::ranges::none_of(places, [&](uint32_t place) {
          return rare_cells_.AreOfOne(pool_[place], pool_[free.back()]);
        }))
      places.push_back(free.back());
  }
  return places;
}

void Prototypes::Start(uint32_t seed, std::span<const double> distances) {
  const std::vector<uint32_t> places =
      is_common_[seed] ? std::vector{seed} : PlacesAround(seed, distances);
  if (places.empty()) return;
  Prototype prototype = MeanOf(places);
  if (!is_common_[seed] && !MoveOffRows(places, prototype)) return;
  for (const uint32_t place : places) is_taken_[place] = true;
  prototypes_.push_back(std::move(prototype));
  // A new row would meet a common one too.
  rows_behind_.push_back(is_common_[seed] ? std::vector<uint32_t>() : Gather(pool_, places));
}

Prototypes::Prototype Prototypes::MeanOf(const std::vector<uint32_t>& places) const {
  Prototype mean;
  for (size_t feature = 0; feature < pooled_.features(); ++feature) {
    const v1::Column& column = schema_.features(static_cast<int>(feature));
    const std::vector<float> values = ValuesAt(pooled_.column(feature), places);
    const std::vector<float> ranks = ValuesAt(pooled_.ranks(feature), places);
    const bool has_two_values = predictor_.ranks().knots(feature).size() <= 2;
    mean.values.push_back(CodeCount(column) > 0 ? Majority(values).value_or(NoLabel(column))
                          : has_two_values      ? Majority(values).value_or(Average(values))
                                                : Average(values));
    mean.ranks.push_back(has_two_values ? Majority(ranks).value_or(Average(ranks))
                                        : Average(ranks));
  }
  return mean;
}

bool Prototypes::MoveOffRows(const std::vector<uint32_t>& places, Prototype& prototype) const {
  // Irrational, so that it lands on no grid.
  constexpr float kStep = 0.1F * std::numbers::sqrt2_v<float>;
  // With one distinct row, no feature is in use.
  if (pool_.size() == 1) return true;
  for (size_t feature = 0; training_rows_.contains(prototype.values); ++feature) {
    if (feature == pooled_.features()) return false;
    const auto [least, most] = std::ranges::minmax(ValuesAt(pooled_.column(feature), places));
    if (least == most) continue;
    const v1::Column& column = schema_.features(static_cast<int>(feature));
    float& value = prototype.values[feature];
    value = CodeCount(column) > 0 ? NoLabel(column)
                                  : std::lerp(value, value == least ? most : least, kStep);
  }
  return true;
}

Rows Prototypes::AsRows() const {
  Rows rows(prototypes_.size(), pooled_.features());
  rows.AllocateRanks();
  rows.categories() = pooled_.categories();
  for (size_t feature = 0; feature < rows.features(); ++feature) {
    for (size_t row = 0; row < rows.count(); ++row) {
      rows.column(feature)[row] = prototypes_[row].values[feature];
      rows.ranks(feature)[row] = prototypes_[row].ranks[feature];
    }
  }
  return rows;
}

}  // namespace kgp
