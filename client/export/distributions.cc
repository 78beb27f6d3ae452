#include "client/export/distributions.h"

#include <cmath>
#include <limits>
#include <vector>

#include "client/export/numerics.h"

namespace kgp::graph {
namespace {

constexpr int64_t kMiddleKnot = ErrorQuantiles::kMiddle;
constexpr int64_t kKnotCount = (2 * kMiddleKnot) + 1;

template <typename Value>
Tensor ForEachKnot(Graph& graph, Value value) {
  std::vector<double> values(kKnotCount);
  for (int64_t knot = 0; knot < kKnotCount; ++knot) values[knot] = value(knot);
  return graph.Numbers(values);
}

// For each knot, the greatest of the values at those from `first(knot)` to it, in either direction.
// That stands in for a loop in which each knot is held clear of the one before.
template <typename First>
Tensor RunningMaxima(Tensor values, First first) {
  std::vector<bool> is_within;
  for (int64_t knot = 0; knot < kKnotCount; ++knot) {
    for (int64_t other = 0; other < kKnotCount; ++other)
      is_within.push_back((other - first(knot)) * (other - knot) <= 0);
  }
  const Tensor mask = values.graph().Conditions(is_within, {kKnotCount, kKnotCount});
  return Reshape(Greatest(Where(mask, WithAxis(values, 1), -HUGE_VAL), 2), {0, -1});
}

// In units, at these errors.
Tensor ValuesAt(const Distributions& own, Tensor errors) {
  const Tensor warped = own.centre + (own.scale * errors);
  if (own.warp.kind == PowerWarp::kNone) return warped;
  return Where(own.is_warped,
               own.warp.kind == PowerWarp::kRoot ? Square(Max(warped, 0)) : Exp(warped), warped);
}

// The rows of `chosen` where the condition holds. The two differ only in their errors.
Distributions ErrorsWhere(Tensor condition, const Distributions& chosen, Distributions others) {
  others.centre = Where(condition, chosen.centre, others.centre);
  others.scale = Where(condition, chosen.scale, others.scale);
  others.knots = Where(condition, chosen.knots, others.knots);
  others.is_warped = And(others.is_warped, Not(condition));
  return others;
}

Distributions WithoutWarp(const Distributions& own) {
  if (own.warp.kind == PowerWarp::kNone) return own;
  const Tensor values = Min(ValuesAt(own, own.knots), 1e100);
  Distributions plain = own;
  plain.centre = Pick(values, kMiddleKnot, 1);
  plain.scale =
      0.5 * Max(Pick(values, kMiddleKnot + 2, 1) - Pick(values, kMiddleKnot - 2, 1), 1e-100);
  const Tensor ramp = ForEachKnot(values.graph(), [](int64_t knot) {
    return ErrorQuantiles::kLeastGap * static_cast<double>(knot);
  });
  plain.knots = ramp + RunningMaxima(((values - plain.centre) / plain.scale) - ramp,
                                     [](int64_t /*knot*/) { return 0; });
  return ErrorsWhere(own.is_warped, plain, own);
}

// As ErrorQuantiles::At.
Tensor ErrorsAt(Tensor knots, Tensor probabilities) {
  const Tensor place =
      (Log(probabilities / (1 - probabilities)) / ErrorQuantiles::kStep) + kMiddleKnot;
  const Tensor segment = Floor(Held(place, 0, kKnotCount - 2));
  const Tensor start = TakeAlong(knots, AsPlace(segment), 1);
  return start + ((place - segment) * (TakeAlong(knots, AsPlace(segment + 1), 1) - start));
}

Tensor SmoothQuantiles(const Distributions& own, Tensor asked) {
  constexpr double kLargest = std::numeric_limits<double>::max();
  const Tensor probabilities = asked + AsNumber(own.mean < -HUGE_VAL);
  if (own.lower.is_plain() && own.upper.Is(own.lower.number()))
    return own.lower + (0 * probabilities);
  const Tensor errors =
      ErrorsAt(own.knots, (probabilities - own.at_lower) / (1 - own.at_lower - own.at_upper));
  const Tensor least = own.is_whole ? AsNumber(0 < own.at_lower) : Max(own.lower, -kLargest);
  const Tensor inside = Held(own.unit * ValuesAt(own, errors), least, Min(own.upper, kLargest));
  return Where(Or(probabilities <= own.at_lower, Equal(own.lower, own.upper)), own.lower,
               Where(1 - own.at_upper <= probabilities, own.upper, inside));
}

}  // namespace

Tensor Warped(PowerWarp warp, Tensor value) {
  if (warp.kind == PowerWarp::kNone) return value;
  return warp.kind == PowerWarp::kRoot ? Sqrt(value) : Log(value);
}

Tensor LogSlopeAt(PowerWarp warp, Tensor value) {
  if (warp.kind == PowerWarp::kNone) return 0;
  return warp.kind == PowerWarp::kRoot ? -0.5 * Log(4 * value) : -Log(value);
}

Tensor Distributions::Quantiles(Tensor probabilities) const {
  const Tensor values = SmoothQuantiles(*this, probabilities);
  return is_whole ? Floor(values + 0.5) : values;
}

std::pair<Tensor, Tensor> Distributions::Central(Tensor level) const {
  const Tensor tail = (1 - level) / 2;
  const Tensor low = SmoothQuantiles(*this, Clamp(at_upper, tail, 2 * tail));
  const Tensor high = SmoothQuantiles(*this, 1 - Clamp(at_lower, tail, 2 * tail));
  if (!is_whole) return {Min(low, mean), Max(high, mean)};
  return {Min(Ceil(low), Floor(mean)), Max(Floor(high), Ceil(mean))};
}

// A knot moves outward by its own factor, and at least as far as each between it and the median.
Distributions Distributions::Widened(Tensor factors) const {
  Distributions wide = WithoutWarp(*this);
  const Tensor reaches = Abs(wide.knots - Pick(wide.knots, kMiddleKnot, 1));
  const Tensor moves =
      RunningMaxima((factors - 1) * reaches, [](int64_t /*knot*/) { return kMiddleKnot; });
  wide.knots = wide.knots + (moves * ForEachKnot(knots.graph(), [](int64_t knot) {
                               return knot < kMiddleKnot ? -1 : 1;
                             }));
  return ErrorsWhere(kLeastWidening < Greatest(factors, 1), wide, *this);
}

Distributions Distributions::Exposed(Tensor ratio) const {
  if (ratio.Is(1)) return *this;
  Distributions own = *this;
  own.mean = mean * ratio;
  own.at_lower = Where(0 < ratio, Pow(at_lower, ratio), 1);
  const Tensor is_zero = Equal(own.at_lower, 1);
  own.lower = Where(is_zero, 0, lower * ratio);
  own.upper = Where(is_zero, 0, upper * ratio);
  own.at_upper = at_upper * (1 - own.at_lower) / (1 - at_lower);
  const Tensor factor = ratio * (1 - at_lower) / (1 - own.at_lower);
  own.unit = unit * factor;
  return own.Widened(1 / Sqrt(factor));
}

}  // namespace kgp::graph
