#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "kgp/v1/data.pb.h"

namespace kgp {

// The parts of a time that come round again. Times are days since 1970 began, and NaN marks a gap.

inline constexpr double kDaysInYear = 365.2425;
// In days. A time on the hour may have been rounded to just before it.
inline constexpr double kTimeRounding = 1e-7;

// Those that these times go through often enough to learn from.
std::vector<v1::Column::Cycle> CyclesIn(std::span<const double> times);

double CycleValue(v1::Column::Cycle cycle, double time);

// How many codes a cycle has, or zero if it gives a number.
size_t CodeCount(v1::Column::Cycle cycle);

// As in "weekday".
std::string_view CycleName(v1::Column::Cycle cycle);

// Whether the feature follows the day or the week.
inline bool IsShortCycle(const v1::Column& feature) {
  return feature.has_cycle() && feature.cycle() < v1::Column::CYCLE_YEAR_SINE;
}

}  // namespace kgp
