#include "common/data/cycles.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <set>

namespace kgp {
namespace {

double Remainder(double value, double period) {
  return value - (period * std::floor(value / period));
}

// Otherwise the sines of midnight and noon would differ, and standardising would magnify that.
double Rounded(double wave) { return std::round(wave * 1e6) / 1e6; }

}  // namespace

std::vector<v1::Column::Cycle> CyclesIn(std::span<const double> times) {
  std::set<double> days;
  std::set<double> hours;
  for (const double time : times) {
    if (std::isnan(time)) continue;
    days.insert(std::floor(time));
    hours.insert(CycleValue(v1::Column::CYCLE_HOUR, time));
  }
  if (days.empty()) return {};
  const double span = *days.rbegin() - *days.begin();
  // The weekday of a monthly date is an accident.
  const bool is_monthly = std::ranges::adjacent_find(days, [](double day, double next) {
                            return next - day < 27;
                          }) == days.end();

  std::vector<v1::Column::Cycle> cycles;
  if (span >= 2 && hours.size() > 1)
    cycles = {v1::Column::CYCLE_HOUR, v1::Column::CYCLE_DAY_SINE, v1::Column::CYCLE_DAY_COSINE};
  if (span >= 13 && !is_monthly) cycles.push_back(v1::Column::CYCLE_WEEKDAY);
  if (span >= 1.5 * kDaysInYear)
    cycles.insert(cycles.end(), {v1::Column::CYCLE_YEAR_SINE, v1::Column::CYCLE_YEAR_COSINE});
  return cycles;
}

double CycleValue(v1::Column::Cycle cycle, double time) {
  if (std::isnan(time)) return static_cast<double>(CodeCount(cycle));
  constexpr double kTurn = 2 * std::numbers::pi;
  switch (cycle) {
    case v1::Column::CYCLE_WEEKDAY:
      // 1970 began on a Thursday.
      return Remainder(std::floor(time + kTimeRounding) + 3, 7);
    case v1::Column::CYCLE_HOUR:
      return Remainder(std::floor(24 * (time + kTimeRounding)), 24);
    case v1::Column::CYCLE_DAY_SINE:
      return Rounded(std::sin(kTurn * Remainder(time, 1)));
    case v1::Column::CYCLE_DAY_COSINE:
      return Rounded(std::cos(kTurn * Remainder(time, 1)));
    case v1::Column::CYCLE_YEAR_SINE:
      return Rounded(std::sin(kTurn * time / kDaysInYear));
    default:
      return Rounded(std::cos(kTurn * time / kDaysInYear));
  }
}

size_t CodeCount(v1::Column::Cycle cycle) {
  if (cycle == v1::Column::CYCLE_WEEKDAY) return 7;
  return cycle == v1::Column::CYCLE_HOUR ? 24 : 0;
}

std::string_view CycleName(v1::Column::Cycle cycle) {
  constexpr std::array kNames = {"",           "weekday",   "hour",       "day_sine",
                                 "day_cosine", "year_sine", "year_cosine"};
  return kNames.at(cycle);
}

}  // namespace kgp
