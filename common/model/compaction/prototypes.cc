#include "common/model/compaction/prototypes.h"

#include <algorithm>
#include <cmath>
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
    : predictor_(predictor), schema_(schema) {
  const Rows used = predictor.WithoutUnused(training);
  for (const uint32_t row : rows) {
    if (training_rows_.insert(RowAt(used, row)).second) pool_.push_back(row);
  }
  for (size_t row = 0; row < used.count(); ++row) training_rows_.insert(RowAt(used, row));
  pooled_ = predictor.ranks().Apply(Gather(used, pool_));
  is_taken_.resize(pool_.size());
}

std::vector<double> Prototypes::DistancesFrom(const Rows& seeds) const {
  if (HasKernel(predictor_)) return DistanceMatrix(predictor_, seeds, pooled_).value();
  // An evolved measure need not be a distance.
  std::vector<double> distances(seeds.count() * pool_.size());
  for (size_t feature = 0; feature < seeds.features(); ++feature) {
    for (size_t pair = 0; pair < distances.size(); ++pair)
      distances[pair] += std::abs(seeds.ranks(feature)[pair / pool_.size()] -
                                  pooled_.ranks(feature)[pair % pool_.size()]);
  }
  return distances;
}

void Prototypes::Grow(std::span<const uint32_t> seeds, size_t count) {
  constexpr size_t kSeedsAtOnce = 128;
  while (!seeds.empty() && prototypes_.size() < count) {
    std::vector<uint32_t> some;
    for (; !seeds.empty() && some.size() < kSeedsAtOnce; seeds = seeds.subspan(1)) {
      if (!is_taken_[seeds.front()]) some.push_back(seeds.front());
    }
    if (some.empty()) return;
    const std::vector<double> distances = DistancesFrom(Gather(pooled_, some));
    for (size_t seed = 0; seed < some.size() && prototypes_.size() < count; ++seed) {
      if (!is_taken_[some[seed]])
        Start(some[seed], std::span(distances).subspan(seed * pool_.size(), pool_.size()));
    }
  }
}

void Prototypes::Start(uint32_t seed, std::span<const double> distances) {
  // A prototype between two classes would speak for neither.
  const auto is_foreign = [&](uint32_t place) {
    return HasClasses(schema_.target()) && pooled_.targets()[place] != pooled_.targets()[seed];
  };
  std::vector<uint32_t> places = IndicesIn({0, pool_.size()});
  std::erase_if(places, [this](uint32_t place) { return is_taken_[place]; });
  const size_t size = std::min(kRowsInPrototype, pool_.size());
  if (places.size() < size) return;
  std::ranges::partial_sort(places, places.begin() + static_cast<int64_t>(size), {},
                            [&](uint32_t place) {
                              return std::tuple(place != seed, is_foreign(place),
                                                std::fmin(distances[place], HUGE_VAL), place);
                            });
  places.resize(size);
  Prototype prototype = MeanOf(places);
  if (!MoveOffRows(places, prototype)) return;
  for (const uint32_t place : places) is_taken_[place] = true;
  prototypes_.push_back(std::move(prototype));
  rows_behind_.push_back(Gather(pool_, places));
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
