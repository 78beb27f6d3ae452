#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace kgp {

// Maps values to places from 0 to 1, and picks round ones to mark.
class Axis {
 public:
  // Dates are days since 1970 began.
  enum class Scale : uint8_t { kLinear, kWholeNumbers, kLogarithmic, kDates };

  // It spans those of the values that it can show, with a margin.
  Axis(const std::vector<double>& values, Scale scale);

  // Not one that is not finite, nor on a logarithmic scale one below zero.
  bool CanShow(double value) const;
  double PlaceOf(double value) const;
  std::vector<double> Ticks() const;

 private:
  double Scaled(double value) const;

  Scale scale_;
  // Scaled.
  double least_ = 0;
  double most_ = 1;
};

}  // namespace kgp
