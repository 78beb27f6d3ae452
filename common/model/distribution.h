#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "common/data/target_range.h"

namespace kgp {

// A scale on which the errors of a target that is not negative may be more alike.
struct PowerWarp {
  enum Kind : uint8_t { kNone, kRoot, kLog };

  double Of(double value) const;
  double Inverse(double warped) const;
  double LogSlopeAt(double value) const;

  Kind kind = kNone;
};

// A standardised error's quantile function. It is straight in the logit of the probability, between
// evenly spaced knots and beyond the last, so its tails are exponential.
struct ErrorQuantiles {
  static constexpr size_t kMiddle = 12;
  static constexpr double kStep = 0.5;
  // Between two knots. Equal ones would give an infinite density.
  static constexpr double kLeastGap = 1e-3;

  static double LogitOf(size_t knot) { return kStep * (static_cast<double>(knot) - kMiddle); }

  double At(double probability) const;
  double Cdf(double error) const;
  double LogDensity(double error) const;

  // Each is above the one before.
  std::array<double, (2 * kMiddle) + 1> knots{};
};

// Widening also changes a warped distribution's shape a little, so rounding must not set it off.
inline constexpr double kLeastWidening = 1 + 1e-6;

struct Interval {
  double lower = 0;
  double upper = 0;
};

// What one row's target may be (docs/uncertainty.md). Arguments and results are in the target's own
// units. If the row has no prediction, every result is NaN.
struct Distribution {
  double Quantile(double probability) const;
  // It holds this share of the probability, and the mean.
  Interval Central(double level) const;
  // For a count, or a target on a bound, the logarithm of its probability.
  double LogDensity(double target) const;
  // The continuous ranked probability score.
  double Crps(double target) const;

  // The same at its knots, but with no warp.
  Distribution Unwarped() const;
  // Each two knots, from the median outward, are a factor further from it. That is in the target's
  // units, since on a logarithmic scale a wider tail would explode.
  Distribution Widened(const std::array<double, ErrorQuantiles::kMiddle>& factors) const;

  // For this many times the exposure. The chance of no event goes as in a Poisson process, and the
  // rest is scaled to match the mean. Less exposure averages less, so the rest widens too.
  Distribution Exposed(double ratio) const;

  // The error that the rest of the distribution would need to give this target.
  double ErrorOf(double target) const { return (warp.Of(target / unit) - centre) / scale; }

  double mean = NAN;
  Bounds bounds;
  bool is_whole = false;
  // The probabilities of lying on a bound. The rest is unit * warp.Inverse(centre + scale * error).
  double at_lower = 0;
  double at_upper = 0;
  double unit = 1;
  PowerWarp warp;
  double centre = 0;
  double scale = 1;
  ErrorQuantiles errors;
};

inline double Sigmoid(double logit) { return 1 / (1 + std::exp(-logit)); }
inline double Logit(double probability) { return std::log(probability / (1 - probability)); }

}  // namespace kgp
