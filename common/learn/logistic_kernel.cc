#include "common/learn/logistic_kernel.h"

#include <array>
#include <limits>
#include <numeric>

#include "common/eval/evaluator.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "common/learn/logistic_kernel.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include "common/eval/vector_primitives-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace kgp::HWY_NAMESPACE {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();

// Writes |t|, with infinity for NaN, and returns the least.
float TakeDistances(std::span<const float> t, float* distances) {
  const FloatTag tag;
  Floats least = Splat(kInfinity);
  for (size_t i = 0; i < t.size(); i += hn::Lanes(tag)) {
    const Floats size = hn::Abs(hn::Load(tag, &t[i]));
    const Floats distance = hn::IfThenElse(hn::IsNaN(size), Splat(kInfinity), size);
    hn::Store(distance, tag, distances + i);
    least = hn::Min(least, distance);
  }
  return hn::GetLane(hn::MinOfLanes(tag, least));
}

// Turns each distance d into w / e^-nearest, which is e^(nearest - d) / (1 + e^-d)^2.
void WeighDistances(std::span<float> values, float nearest) {
  const FloatTag tag;
  const Floats scale = hn::Exp(tag, Splat(-nearest));
  for (size_t i = 0; i < values.size(); i += hn::Lanes(tag)) {
    const Floats decay = hn::Exp(tag, hn::Sub(Splat(nearest), hn::Load(tag, &values[i])));
    const Floats root = hn::MulAdd(decay, scale, Splat(1));
    hn::Store(hn::Div(decay, hn::Mul(root, root)), tag, &values[i]);
  }
}

// Keeps eight running sums whatever the width of a vector.
WeightedSums SumUp(std::span<const float> weights, std::span<const double> targets,
                   std::span<const double> row_weights) {
  constexpr size_t kStripes = 8;
  const hn::ScalableTag<double> wide;
  const hn::Rebind<float, decltype(wide)> narrow;
  std::array<double, kStripes> weight_sums{};
  std::array<double, kStripes> target_sums{};
  for (size_t stripe = 0; stripe < kStripes; stripe += hn::Lanes(wide)) {
    auto weight_sum = hn::Zero(wide);
    auto target_sum = hn::Zero(wide);
    for (size_t i = stripe; i < weights.size(); i += kStripes) {
      auto weight = hn::PromoteTo(wide, hn::Load(narrow, &weights[i]));
      if (!row_weights.empty()) weight = hn::Mul(weight, hn::LoadU(wide, &row_weights[i]));
      weight_sum = hn::Add(weight_sum, weight);
      target_sum = hn::Add(target_sum, hn::Mul(weight, hn::LoadU(wide, &targets[i])));
    }
    hn::StoreU(weight_sum, wide, &weight_sums[stripe]);
    hn::StoreU(target_sum, wide, &target_sums[stripe]);
  }
  return {.weights = std::accumulate(weight_sums.begin(), weight_sums.end(), 0.0),
          .weighted_targets = std::accumulate(target_sums.begin(), target_sums.end(), 0.0)};
}

WeightedSums WeighAndSum(std::span<const float> t, std::span<const double> targets,
                         std::span<const double> row_weights) {
  alignas(kVectorBytes) std::array<float, Evaluator::kTileReferences> buffer;
  const std::span<float> values = std::span(buffer).first(t.size());
  const float nearest = TakeDistances(t, values.data());
  if (nearest == kInfinity) return {};
  WeighDistances(values, nearest);
  WeightedSums sums = SumUp(values, targets, row_weights);
  sums.log_scale = -nearest;
  return sums;
}

}  // namespace
}  // namespace kgp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kgp {

HWY_EXPORT(WeighAndSum);

WeightedSums LogisticSums(std::span<const float> t, std::span<const double> targets,
                          std::span<const double> row_weights) {
  return HWY_DYNAMIC_DISPATCH(WeighAndSum)(t, targets, row_weights);
}

}  // namespace kgp
#endif
