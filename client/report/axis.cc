#include "client/report/axis.h"

#include <algorithm>
#include <cmath>

#include <absl/time/civil_time.h>

namespace kgp {
namespace {

constexpr double kMostSteps = 6;

// 1, 2 or 5 times a power of ten.
double RoundStep(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double leading : {1, 2, 5}) {
    if (leading * power >= least) return leading * power;
  }
  return 10 * power;
}

std::vector<double> Multiples(double step, double least, double most) {
  std::vector<double> multiples;
  const double first = std::ceil(least / step);
  for (int more = 0; more <= kMostSteps && (first + more) * step <= most; ++more)
    multiples.push_back((first + more) * step);
  return multiples;
}

// Whole hours, days, months or years.
std::vector<double> DateTicks(double least, double most) {
  constexpr double kDaysInMonth = 30.44;
  constexpr double kFarthest = 1e7;
  const double wanted = (most - least) / kMostSteps;
  for (const double hours : {1, 2, 3, 6, 12, 24, 48, 7 * 24, 14 * 24}) {
    if (hours / 24 >= wanted) return Multiples(hours / 24, least, most);
  }
  if (std::max(-least, most) > kFarthest) return {};
  double months = 12 * RoundStep(wanted / kDaysInMonth / 12);
  for (const double few : {12, 6, 3, 2, 1}) {
    if (few * kDaysInMonth >= wanted) months = few;
  }
  const absl::CivilDay epoch(1970);
  const auto month_of = [&epoch](double days) {
    return static_cast<double>(absl::CivilMonth(epoch + std::llround(days)) - absl::CivilMonth(0));
  };
  std::vector<double> ticks;
  for (const double month : Multiples(months, month_of(least - 1) + 1, month_of(most - 0.5)))
    ticks.push_back(
        static_cast<double>(absl::CivilDay(absl::CivilMonth(0) + std::llround(month)) - epoch));
  return ticks;
}

}  // namespace

Axis::Axis(const std::vector<double>& values, Scale scale) : scale_(scale) {
  std::vector<double> shown;
  for (const double value : values) {
    if (CanShow(value)) shown.push_back(Scaled(value));
  }
  if (shown.empty()) return;
  const auto [least, most] = std::ranges::minmax(shown);
  const double size = std::max(std::abs(least), std::abs(most));
  double margin = (most - least) / 25;
  if (margin <= (size * 1e-12) + 1e-280) margin = size > 1e-250 ? size / 10 : 1;
  // Closer errors would give ticks that all read the same.
  if (scale == Scale::kLogarithmic) margin = std::max(margin, 0.003);
  least_ = least - margin;
  most_ = most + margin;
}

bool Axis::CanShow(double value) const {
  // So that no margin or step overflows or vanishes.
  constexpr double kLargest = 1e250;
  return std::abs(value) < kLargest && (scale_ != Scale::kLogarithmic || value > 1 / kLargest);
}

double Axis::Scaled(double value) const {
  return scale_ == Scale::kLogarithmic ? std::log10(value) : value;
}

double Axis::PlaceOf(double value) const { return (Scaled(value) - least_) / (most_ - least_); }

std::vector<double> Axis::Ticks() const {
  const double step = RoundStep((most_ - least_) / kMostSteps);
  if (scale_ == Scale::kDates) return DateTicks(least_, most_);
  if (scale_ == Scale::kLinear) return Multiples(step, least_, most_);
  std::vector<double> whole = Multiples(std::max(step, 1.0), least_, most_);
  if (scale_ == Scale::kWholeNumbers) return whole;
  const double low = std::pow(10, least_);
  const double high = std::pow(10, most_);
  if (high < 5 * low) return Multiples(RoundStep((high - low) / kMostSteps), low, high);
  std::vector<double> ticks;
  if (whole.size() > 2) {
    for (const double power : whole) ticks.push_back(std::pow(10, power));
    return ticks;
  }
  ticks.push_back(RoundStep(low));
  while (ticks.back() <= high) ticks.push_back(RoundStep(ticks.back() * 1.5));
  ticks.pop_back();
  return ticks;
}

}  // namespace kgp
