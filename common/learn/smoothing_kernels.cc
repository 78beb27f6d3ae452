#include "common/learn/smoothing_kernels.h"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <utility>

#include "common/eval/evaluator.h"
#include "common/eval/flush_denormals.h"
#include "common/program/head.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "common/learn/smoothing_kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include "common/learn/smoothing_kernels-inl.h"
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

template <Op kKernel>
WeightedSums WeighAndSum(std::span<const float> t, std::span<const double> targets,
                         std::span<const double> row_weights) {
  const FloatTag tag;
  alignas(kVectorBytes) std::array<float, Evaluator::kTileReferences> buffer;
  const std::span<float> values = std::span(buffer).first(t.size());
  const float nearest = TakeDistances(t, values.data());
  if (nearest == kInfinity) return {};
  const Weigher<kKernel> weigh(Splat(nearest));
  for (size_t i = 0; i < values.size(); i += hn::Lanes(tag)) {
    hn::Store(weigh(hn::Load(tag, &values[i])), tag, &values[i]);
  }
  WeightedSums sums = SumUp(values, targets, row_weights);
  if (sums.HasWeight()) sums.log_scale = Weigher<kKernel>::LogScale(nearest);
  return sums;
}

using Lanes = std::array<float, kLanes>;
using LaneSums = std::array<double, kLanes>;

HWY_INLINE void AddLanes(Floats addends, double* sums) {
  Lanes lanes{};
  hn::StoreU(addends, FloatTag(), lanes.data());
  for (size_t lane = 0; lane < hn::Lanes(FloatTag()); ++lane) sums[lane] += lanes[lane];
}

template <Op kKernel>
LaneSums AverageLanes(std::span<const Neighbour> neighbours, float nearest, const Lanes& factors) {
  // So few keep a sum in floats accurate.
  constexpr size_t kRun = 64;
  const FloatTag tag;
  LaneSums weights{};
  LaneSums targets{};
  for (size_t lane = 0; lane < kLanes; lane += hn::Lanes(tag)) {
    const Floats factor = hn::LoadU(tag, &factors[lane]);
    const Weigher<kKernel> weigh(hn::Mul(factor, Splat(nearest)));
    for (size_t first = 0; first < neighbours.size(); first += kRun) {
      Floats weight_sum = Splat(0);
      Floats target_sum = Splat(0);
      for (const Neighbour& row :
           neighbours.subspan(first, std::min(kRun, neighbours.size() - first))) {
        const Floats weight = weigh(hn::Mul(factor, Splat(row.distance)));
        weight_sum = hn::MulAdd(weight, Splat(row.weight), weight_sum);
        target_sum = hn::MulAdd(weight, Splat(row.weighted_target), target_sum);
      }
      AddLanes(weight_sum, &weights[lane]);
      AddLanes(target_sum, &targets[lane]);
    }
  }
  for (size_t lane = 0; lane < kLanes; ++lane) {
    targets[lane] = WeightedSums{0, weights[lane], targets[lane]}.Average();
  }
  return targets;
}

template <size_t... kPlaces>
auto FunctionsOf(Op kernel, std::index_sequence<kPlaces...>) {
  static constexpr std::array kTable = {std::pair(&WeighAndSum<kSmoothingKernels[kPlaces]>,
                                                  &AverageLanes<kSmoothingKernels[kPlaces]>)...};
  return kTable[std::ranges::find(kSmoothingKernels, kernel) - kSmoothingKernels.begin()];
}

auto FunctionsOf(Op kernel) {
  return FunctionsOf(kernel, std::make_index_sequence<kSmoothingKernels.size()>());
}

WeightedSums SumStrip(Op kernel, std::span<const float> t, std::span<const double> targets,
                      std::span<const double> row_weights) {
  return FunctionsOf(kernel).first(t, targets, row_weights);
}

std::vector<double> Sweep(Op kernel, std::span<const Neighbour> neighbours,
                          std::span<const float> factors) {
  std::vector<double> averages(factors.size());
  if (neighbours.empty()) return averages;
  const float nearest = std::ranges::min(neighbours, {}, &Neighbour::distance).distance;
  for (const Range& block : Blocks({0, factors.size()}, kLanes)) {
    Lanes some{};
    std::copy_n(&factors[block.begin], block.size(), some.begin());
    const LaneSums found = FunctionsOf(kernel).second(neighbours, nearest, some);
    std::copy_n(found.begin(), block.size(), &averages[block.begin]);
  }
  return averages;
}

}  // namespace
}  // namespace kgp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kgp {

HWY_EXPORT(SumStrip);
HWY_EXPORT(Sweep);

WeightedSums SmoothingSums(Op kernel, std::span<const float> t, std::span<const double> targets,
                           std::span<const double> row_weights) {
  return HWY_DYNAMIC_DISPATCH(SumStrip)(kernel, t, targets, row_weights);
}

std::vector<double> AveragesByFactor(Op kernel, std::span<const Neighbour> neighbours,
                                     std::span<const float> factors) {
  const FlushDenormals flush;
  return HWY_DYNAMIC_DISPATCH(Sweep)(kernel, neighbours, factors);
}

}  // namespace kgp
#endif
