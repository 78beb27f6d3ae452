#pragma once

// The values that a target of numbers can have, and that no answer leaves.

#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kgp/v1/data.pb.h"

namespace kgp {

struct Bounds {
  double lower = -HUGE_VAL;
  double upper = HUGE_VAL;
  // A target may lie on the lower one. It always may on a finite upper one.
  bool has_lower_end = false;
};

// As --target-range has them.
std::vector<std::string> RangeNames();
std::string_view RangeName(v1::TargetRange range);
std::optional<v1::TargetRange> RangeNamed(std::string_view name);
// As in "from 0 to 1".
std::string_view RangeInWords(v1::TargetRange range);

// The narrowest that these targets suggest. There is at least one. With an exposure, their greatest
// says nothing.
v1::TargetRange RangeSuggestedBy(std::span<const double> targets, std::string_view unit,
                                 bool has_exposure = false);
// The bounds hold for the target per unit of its exposure.
bool IsInRange(v1::TargetRange range, double target, double exposure);

// In the target's units. They also keep to the domain of its transform.
Bounds BoundsOf(const v1::Column& target);

// The nearest standardised value that lies within those. One that is not finite stays.
double Confined(const v1::Column& target, double standardised);

// Restores it too. The result lies within them exactly.
double RestoredWithin(const v1::Column& target, double standardised);

// A training row's target as its file had it, without the rounding that standardising left on a
// whole number.
double RestoredTarget(const v1::Column& target, double standardised, double exposure = 1);

}  // namespace kgp
