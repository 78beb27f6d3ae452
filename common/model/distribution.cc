#include "common/model/distribution.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace kgp {
namespace {

// As for a class, one impossible target leaves the mean finite.
constexpr double kLeastProbability = 1e-15;

// The knot that begins the error's segment.
size_t SegmentOf(const ErrorQuantiles& errors, double error) {
  return std::upper_bound(errors.knots.begin() + 1, errors.knots.end() - 1, error) -
         errors.knots.begin() - 1;
}

double SlopeOf(const ErrorQuantiles& errors, size_t segment) {
  return (errors.knots[segment + 1] - errors.knots[segment]) / ErrorQuantiles::kStep;
}

double LogitAt(const ErrorQuantiles& errors, double error) {
  const size_t segment = SegmentOf(errors, error);
  const double logit = ErrorQuantiles::LogitOf(segment) +
                       ((error - errors.knots[segment]) / SlopeOf(errors, segment));
  return std::clamp(logit, Logit(kLeastProbability), -Logit(kLeastProbability));
}

double RestOf(const Distribution& own) { return 1 - own.at_lower - own.at_upper; }

// Zero has a probability of its own, if there is one, and the rest then begins at 1.
double LeastWholeOfRest(const Distribution& own) { return own.at_lower > 0 ? 1 : 0; }

// Before any rounding to a whole number.
double SmoothQuantile(const Distribution& own, double probability) {
  constexpr double kLargest = std::numeric_limits<double>::max();
  if (std::isnan(own.mean)) return NAN;
  if (probability <= own.at_lower || own.bounds.lower == own.bounds.upper) return own.bounds.lower;
  if (probability >= 1 - own.at_upper) return own.bounds.upper;
  const double error = own.errors.At((probability - own.at_lower) / RestOf(own));
  const double value = own.unit * own.warp.Inverse(own.centre + (own.scale * error));
  const double least = own.is_whole ? LeastWholeOfRest(own) : std::max(own.bounds.lower, -kLargest);
  return std::fmin(std::fmax(value, least), std::min(own.bounds.upper, kLargest));
}

double ProbabilityOfWhole(const Distribution& own, double target) {
  if (target != std::round(target)) return 0;
  if (target < LeastWholeOfRest(own)) return own.at_lower;
  const double below =
      target > LeastWholeOfRest(own) ? own.errors.Cdf(own.ErrorOf(target - 0.5)) : 0;
  return RestOf(own) * (own.errors.Cdf(own.ErrorOf(target + 0.5)) - below);
}

}  // namespace

double PowerWarp::Of(double value) const {
  if (kind == kNone) return value;
  return kind == kRoot ? std::sqrt(value) : std::log(value);
}

double PowerWarp::Inverse(double warped) const {
  if (kind == kNone) return warped;
  return kind == kRoot ? std::pow(std::max(warped, 0.0), 2) : std::exp(warped);
}

double PowerWarp::LogSlopeAt(double value) const {
  if (kind == kNone) return 0;
  return kind == kRoot ? -std::log(4 * value) / 2 : -std::log(value);
}

double ErrorQuantiles::At(double probability) const {
  const double logit = Logit(probability);
  const auto segment =
      static_cast<size_t>(std::clamp((logit / kStep) + kMiddle, 0.0, (2.0 * kMiddle) - 1));
  return knots[segment] + ((logit - LogitOf(segment)) * SlopeOf(*this, segment));
}

double ErrorQuantiles::Cdf(double error) const { return Sigmoid(LogitAt(*this, error)); }

double ErrorQuantiles::LogDensity(double error) const {
  const double logit = LogitAt(*this, error);
  return std::log(Sigmoid(logit) * Sigmoid(-logit) / SlopeOf(*this, SegmentOf(*this, error)));
}

double Distribution::Quantile(double probability) const {
  const double value = SmoothQuantile(*this, probability);
  return is_whole ? std::round(value) : value;
}

Interval Distribution::Central(double level) const {
  // No target falls beyond a bound that holds a whole tail, so the other tail takes its share. It
  // does so by degrees, and the interval has no jump.
  const double tail = (1 - level) / 2;
  const auto tail_opposite = [tail](double at_bound) {
    return std::clamp(at_bound, tail, 2 * tail);
  };
  const double lower = SmoothQuantile(*this, tail_opposite(at_upper));
  const double upper = SmoothQuantile(*this, 1 - tail_opposite(at_lower));
  if (!is_whole) return {std::min(lower, mean), std::max(upper, mean)};
  // Each end includes all of its whole number, so rounding inward is right on average.
  return {std::min(std::ceil(lower), std::floor(mean)),
          std::max(std::floor(upper), std::ceil(mean))};
}

Distribution Distribution::Unwarped() const {
  if (warp.kind == PowerWarp::kNone) return *this;
  const auto value_at = [this](size_t knot) {
    return std::min(warp.Inverse(centre + (scale * errors.knots[knot])), 1e100);
  };
  const size_t middle = ErrorQuantiles::kMiddle;
  Distribution plain = *this;
  plain.warp = {};
  plain.centre = value_at(middle);
  plain.scale = std::max(value_at(middle + 2) - value_at(middle - 2), 1e-100) / 2;
  auto& knots = plain.errors.knots;
  for (size_t knot = 0; knot < knots.size(); ++knot) {
    knots[knot] = (value_at(knot) - plain.centre) / plain.scale;
    if (knot > 0) knots[knot] = std::max(knots[knot], knots[knot - 1] + ErrorQuantiles::kLeastGap);
  }
  return plain;
}

Distribution Distribution::Widened(
    const std::array<double, ErrorQuantiles::kMiddle>& factors) const {
  if (std::ranges::max(factors) <= kLeastWidening) return *this;
  Distribution wide = Unwarped();
  const auto plain = wide.errors.knots;
  const size_t middle = ErrorQuantiles::kMiddle;
  for (size_t step = 1; step <= middle; ++step) {
    for (const auto& [knot, inner] :
         {std::pair{middle + step, middle + step - 1}, {middle - step, middle - step + 1}}) {
      const double reach = plain[knot] - plain[middle];
      const double least =
          std::abs(wide.errors.knots[inner] - plain[middle]) + std::abs(plain[knot] - plain[inner]);
      wide.errors.knots[knot] =
          plain[middle] +
          std::copysign(std::max(factors[step - 1] * std::abs(reach), least), reach);
    }
  }
  return wide;
}

Distribution Distribution::Exposed(double ratio) const {
  if (ratio == 1) return *this;
  Distribution own = *this;
  own.mean *= ratio;
  own.at_lower = ratio > 0 ? std::pow(at_lower, ratio) : 1;
  if (own.at_lower == 1) {
    own.bounds = {0, 0, true};
    return own;
  }
  own.bounds = {bounds.lower * ratio, bounds.upper * ratio, bounds.has_lower_end};
  own.at_upper = at_upper * (1 - own.at_lower) / (1 - at_lower);
  const double factor = ratio * (1 - at_lower) / (1 - own.at_lower);
  own.unit *= factor;
  std::array<double, ErrorQuantiles::kMiddle> widenings{};
  widenings.fill(1 / std::sqrt(factor));
  return own.Widened(widenings);
}

double Distribution::LogDensity(double target) const {
  if (std::isnan(mean)) return NAN;
  double probability = 0;
  if (target > bounds.upper || (bounds.has_lower_end && target < bounds.lower)) {
    probability = 0;
  } else if (bounds.upper == bounds.lower) {
    probability = 1;
  } else if (is_whole) {
    probability = ProbabilityOfWhole(*this, target);
  } else if (target == bounds.upper) {
    probability = at_upper + (RestOf(*this) * (1 - errors.Cdf(ErrorOf(target))));
  } else if (bounds.has_lower_end && target == bounds.lower) {
    probability = at_lower + (RestOf(*this) * errors.Cdf(ErrorOf(target)));
  } else if (warp.kind == PowerWarp::kNone || target > 0) {
    return std::log(RestOf(*this)) + errors.LogDensity(ErrorOf(target)) +
           warp.LogSlopeAt(target / unit) - std::log(scale) - std::log(unit);
  }
  return std::log(std::max(probability, kLeastProbability));
}

// It is twice the mean pinball loss over all probabilities.
double Distribution::Crps(double target) const {
  constexpr int kSteps = 200;
  double mean_loss = 0;
  for (int step = 0; step < kSteps; ++step) {
    const double probability = (step + 0.5) / kSteps;
    const double miss = target - Quantile(probability);
    mean_loss += miss * (probability - (miss < 0 ? 1 : 0)) / kSteps;
  }
  return 2 * mean_loss;
}

}  // namespace kgp
