#pragma once

#include <algorithm>
#include <cmath>

#include "common/data/rows.h"
#include "common/expr/program.h"
#include "kgp/v1/classifier.pb.h"

namespace kgp {

// ln(1 + bend y) / bend, of a standardised target y. With a bend near zero that is y, and with the
// target's deviation over its mean it is the logarithm. Where 1 + bend y is under a floor, it goes
// on as a straight line.
struct TargetWarp {
  static constexpr double kFloor = 0.05;

  double Ratio(double target) const { return 1 + (bend * target); }

  double Of(double target) const {
    const double ratio = Ratio(target);
    return (ratio >= kFloor ? std::log1p(bend * target) : std::log(kFloor) + (ratio / kFloor) - 1) /
           bend;
  }
  // The warp's derivative is its reciprocal.
  double Stretch(double target) const { return std::max(Ratio(target), kFloor); }
  double ByBend(double target) const { return ((target / Stretch(target)) - Of(target)) / bend; }

  // The ratio of the target that has this warped value.
  double RatioAt(double warped) const {
    const double logarithm = bend * warped;
    return logarithm < std::log(kFloor) ? kFloor * (1 + logarithm - std::log(kFloor))
                                        : std::exp(logarithm);
  }

  double bend;
};

inline TargetWarp WarpOf(const Program& program) { return {program[2].value}; }

// What takes a sum over the reference rows to a mean. These follow a solution's coefficients.
struct Unwarping {
  double MeanAt(const TargetWarp& warp, double sum) const {
    const double excess = std::max(level + sum - ceiling, 0.0);
    const double ratio = warp.RatioAt(std::min(level + sum, ceiling)) * (1 + (warp.bend * excess));
    return ((factor * ratio) - 1) / warp.bend;
  }

  Unwarping WithFactor(double wanted) const {
    return {level, ceiling, std::clamp(wanted, 0.1, 100.0)};
  }

  // The warped targets' mean, and the greatest of them. Past that, exp would magnify any error, so
  // it goes on as a straight line.
  double level = 0;
  double ceiling = 0;
  // Without it, the prediction would be a median (Duan, "Smearing Estimate: A Nonparametric
  // Retransformation Method").
  double factor = 1;
};

// Warps and centres the targets.
inline Unwarping WarpTargets(const TargetWarp& warp, Rows& rows) {
  Unwarping unwarping{.ceiling = warp.Of(std::ranges::max(rows.targets()))};
  for (size_t row = 0; row < rows.count(); ++row) {
    rows.targets()[row] = warp.Of(rows.targets()[row]);
    unwarping.level += rows.weight(row) * rows.targets()[row];
  }
  unwarping.level /= rows.TotalWeight();
  for (double& target : rows.targets()) target -= unwarping.level;
  return unwarping;
}

inline void AppendUnwarping(const Unwarping& unwarping, v1::Solution& solution) {
  for (const double number : {unwarping.level, unwarping.ceiling, unwarping.factor})
    solution.add_coefficients(number);
}

inline Unwarping UnwarpingIn(const v1::Solution& solution) {
  const auto last = solution.coefficients().rbegin();
  return {last[2], last[1], last[0]};
}

}  // namespace kgp
