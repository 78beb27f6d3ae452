#include "common/data/ranks.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "common/base/sorting.h"
#include "common/data/label_effects.h"
#include "common/data/schema.h"

namespace kgp {

namespace {

std::vector<uint32_t> FeaturesWithCodes(const v1::Schema& schema) {
  std::vector<uint32_t> features;
  for (int feature = 0; feature < schema.features_size(); ++feature) {
    if (CodeCount(schema.features(feature)) > 0) features.push_back(feature);
  }
  return features;
}

}  // namespace

absl::Status CheckKnots(const v1::Knots& knots) {
  const auto is_finite = [](double value) { return std::isfinite(value); };
  if (!knots.at().empty() && knots.at_size() == knots.values_size() &&
      std::ranges::all_of(knots.at(), is_finite) &&
      std::ranges::all_of(knots.values(), is_finite) &&
      std::ranges::adjacent_find(knots.at(), std::greater_equal()) == knots.at().end())
    return absl::OkStatus();
  return BadInput("a function's knots are not finite and rising");
}

absl::StatusOr<Ranks> Ranks::FromProto(const Stored& stored, const v1::Schema& schema) {
  if (!schema.features().empty() && schema.features_size() != stored.size())
    return BadInput("the ranks do not match the features");
  constexpr double kLargest = std::numeric_limits<float>::max();
  Ranks ranks;
  ranks.categories_ = FeaturesWithCodes(schema);
  for (const v1::Knots& message : stored) {
    KGP_RETURN_IF_ERROR(CheckKnots(message));
    std::vector<Knot>& knots = ranks.knots_.emplace_back();
    for (int knot = 0; knot < message.at_size(); ++knot) {
      if (std::max(std::abs(message.at(knot)), std::abs(message.values(knot))) > kLargest)
        return BadInput("a rank is out of range");
      knots.push_back({static_cast<float>(message.at(knot)), message.values(knot)});
    }
  }
  return ranks;
}

Ranks::Stored Ranks::ToProto() const {
  Stored stored;
  for (const std::vector<Knot>& knots : knots_) {
    v1::Knots& message = *stored.Add();
    for (const Knot& knot : knots) {
      message.add_at(knot.value);
      message.add_values(knot.rank);
    }
  }
  return stored;
}

Ranks::Ranks(const Rows& training, const v1::Schema& schema)
    : knots_(training.features()), categories_(FeaturesWithCodes(schema)) {
  constexpr size_t kIntervals = 64;
  // A uniform share has the variance 1/12.
  const double scale = std::sqrt(12.0);
  for (size_t feature = 0; feature < training.features(); ++feature) {
    std::vector<float> sorted(training.column(feature).begin(), training.column(feature).end());
    SortNumbers(sorted);
    std::vector<Knot>& knots = knots_[feature];
    for (size_t quantile = 0; quantile <= kIntervals; ++quantile) {
      const float value = sorted[quantile * (sorted.size() - 1) / kIntervals];
      if (!knots.empty() && knots.back().value == value) continue;
      // Equal values share their middle rank.
      const auto ties = std::ranges::equal_range(sorted, value);
      const double middle = static_cast<double>(ties.begin() - sorted.begin()) +
                            (static_cast<double>(ties.size()) / 2);
      knots.push_back({value, scale * ((middle / static_cast<double>(sorted.size())) - 0.5)});
    }
  }
  FitEffects(training, schema);
}

void Ranks::FitEffects(const Rows& rows, const v1::Schema& schema) {
  for (const uint32_t feature : categories_) {
    std::vector<Knot>& knots = knots_[feature];
    knots.clear();
    for (const double effect :
         LabelEffects(rows, feature, CodeCount(schema.features(static_cast<int>(feature))),
                      schema.target().classes().size()))
      knots.push_back({static_cast<float>(knots.size()), effect});
  }
}

Ranks Ranks::WithEffectsOf(const Rows& rows, const v1::Schema& schema) const {
  Ranks ranks = *this;
  ranks.FitEffects(rows, schema);
  return ranks;
}

Rows Ranks::AsNumbers(Rows rows) const {
  for (const uint32_t feature : categories_) {
    for (float& value : rows.column(feature))
      value = static_cast<float>(Interpolate(knots_[feature], value));
  }
  return rows;
}

double Ranks::Interpolate(const std::vector<Knot>& knots, float value) {
  const auto above = std::ranges::upper_bound(knots, value, {}, &Knot::value);
  if (above == knots.begin()) return knots.front().rank;
  if (above == knots.end()) return knots.back().rank;
  const Knot& below = *(above - 1);
  return std::lerp(below.rank, above->rank,
                   (double{value} - below.value) / (double{above->value} - below.value));
}

Rows Ranks::Apply(Rows rows) const {
  rows.AllocateRanks();
  rows.categories() = categories_;
  for (size_t feature = 0; feature < rows.features(); ++feature) {
    for (size_t row = 0; row < rows.count(); ++row) {
      float& value = rows.column(feature)[row];
      value = std::clamp(value, -kFarthestValue, kFarthestValue);
      rows.ranks(feature)[row] = static_cast<float>(Interpolate(knots_[feature], value));
    }
  }
  return rows;
}

}  // namespace kgp
