#include "common/data/target_range.h"

#include <algorithm>
#include <array>
#include <limits>

#include "common/data/schema.h"

namespace kgp {
namespace {

struct RangeFacts {
  std::string_view name;
  std::string_view words;
  Bounds bounds;
};

// By v1::TargetRange.
constexpr auto kRanges = std::to_array<RangeFacts>({
    {"any", "any number"},
    {"positive", "above 0", {0}},
    {"non-negative", "0 or more", {0, HUGE_VAL, true}},
    {"count", "a whole number from 0", {0, HUGE_VAL, true}},
    {"proportion", "from 0 to 1", {0, 1, true}},
    {"percentage", "from 0 to 100", {0, 100, true}},
});

bool IsWhole(double value) { return value == std::round(value); }

}  // namespace

std::vector<std::string> RangeNames() {
  std::vector<std::string> names(kRanges.size());
  std::ranges::transform(kRanges, names.begin(), &RangeFacts::name);
  return names;
}

std::string_view RangeName(v1::TargetRange range) { return kRanges.at(range).name; }

std::optional<v1::TargetRange> RangeNamed(std::string_view name) {
  const auto* found = std::ranges::find(kRanges, name, &RangeFacts::name);
  if (found == kRanges.end()) return std::nullopt;
  return static_cast<v1::TargetRange>(found - kRanges.begin());
}

std::string_view RangeInWords(v1::TargetRange range) { return kRanges.at(range).words; }

v1::TargetRange RangeSuggestedBy(std::span<const double> targets, std::string_view unit,
                                 bool has_exposure) {
  // Prices and years are often whole too, but never this small.
  constexpr double kSmallCount = 5;
  const auto [least, most] = std::ranges::minmax(targets);
  if (least < 0 || least == most) return v1::TARGET_RANGE_ANY;
  if (!has_exposure && most <= 1 && (unit == "%" || (unit.empty() && most >= 0.5)))
    return v1::TARGET_RANGE_PROPORTION;
  if (!has_exposure && most == 100 && unit.empty() && std::ranges::count(targets, most) > 2)
    return v1::TARGET_RANGE_PERCENTAGE;
  if (least <= kSmallCount && unit.empty() && std::ranges::all_of(targets, IsWhole))
    return v1::TARGET_RANGE_COUNT;
  return least > 0 ? v1::TARGET_RANGE_POSITIVE : v1::TARGET_RANGE_NON_NEGATIVE;
}

bool IsInRange(v1::TargetRange range, double target, double exposure) {
  const Bounds& bounds = kRanges.at(range).bounds;
  const double rate = target / exposure;
  return (rate > bounds.lower || (bounds.has_lower_end && rate == bounds.lower)) &&
         rate <= bounds.upper && (range != v1::TARGET_RANGE_COUNT || IsWhole(target));
}

Bounds BoundsOf(const v1::Column& target) {
  Bounds bounds = kRanges.at(target.range()).bounds;
  if (target.range() == v1::TARGET_RANGE_POSITIVE) bounds.lower = target.floor();
  if (target.transform().kind() == v1::Transform::KIND_LOG1P)
    bounds.lower = std::max(bounds.lower, std::nextafter(-1.0, 0.0));
  if (target.transform().kind() == v1::Transform::KIND_LOG && bounds.lower <= 0)
    bounds = {std::numeric_limits<double>::min(), bounds.upper};
  return bounds;
}

double Confined(const v1::Column& target, double standardised) {
  if (!std::isfinite(standardised) || target.range() == v1::TARGET_RANGE_ANY) return standardised;
  const Bounds bounds = BoundsOf(target);
  return std::min(std::max(standardised, Standardise(target, bounds.lower)),
                  Standardise(target, bounds.upper));
}

double RestoredWithin(const v1::Column& target, double standardised) {
  if (!std::isfinite(standardised) || target.range() == v1::TARGET_RANGE_ANY)
    return Restore(target, standardised);
  const Bounds bounds = BoundsOf(target);
  if (target.deviation() > 0 && standardised <= Standardise(target, bounds.lower))
    return bounds.lower;
  return std::min(std::max(Restore(target, standardised), bounds.lower), bounds.upper);
}

double RestoredTarget(const v1::Column& target, double standardised, double exposure) {
  const double value = Restore(target, standardised) * exposure;
  double size = std::abs(OwnMean(target)) * exposure;
  // A logarithm keeps its digits however small the value is.
  if (target.transform().kind() == v1::Transform::KIND_LOG) size = 0;
  const double whole = std::round(value) + 0.0;
  return std::abs(value - whole) <= 1e-14 * (size + std::abs(value)) ? whole : value;
}

}  // namespace kgp
