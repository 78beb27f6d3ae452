#include "common/measure/smoothing_kernels.h"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <utility>

#include "common/linalg/flush_denormals.h"
#include "common/measure/evaluator.h"
#include "common/measure/head.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "common/measure/smoothing_kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include "common/linalg/vector_arrays-inl.h"
#include "common/measure/smoothing_kernels-inl.h"
#include <cmath>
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
class Stripes {
 public:
  static constexpr size_t kCount = 8;

  HWY_INLINE Stripes() : weights_(ZeroVectors<kParts>(Wide())), targets_(weights_) {}

  // Takes a row for each stripe. `row_weights` may be null.
  HWY_INLINE void Add(const float* weights, const double* targets, const double* row_weights) {
    const hn::Rebind<float, Wide> narrow;
    for (size_t part = 0; part < kParts; ++part) {
      const size_t i = part * kWidth;
      auto weight = hn::PromoteTo(Wide(), hn::Load(narrow, weights + i));
      if (row_weights != nullptr) weight = hn::Mul(weight, hn::LoadU(Wide(), row_weights + i));
      weights_[part] = hn::Add(weights_[part], weight);
      targets_[part] = hn::Add(targets_[part], hn::Mul(weight, hn::LoadU(Wide(), targets + i)));
    }
  }

  HWY_INLINE WeightedSums Totals() const {
    return {.weights = Total(weights_), .weighted_targets = Total(targets_)};
  }

 private:
  using Wide = hn::ScalableTag<double>;
  static constexpr size_t kWidth = hn::MaxLanes(Wide());
  static constexpr size_t kParts = kCount / kWidth;
  using Sums = std::array<hn::Vec<Wide>, kParts>;

  static HWY_INLINE double Total(const Sums& sums) {
    std::array<double, kCount> each{};
    for (size_t part = 0; part < kParts; ++part)
      hn::StoreU(sums[part], Wide(), &each[part * kWidth]);
    return std::accumulate(each.begin(), each.end(), 0.0);
  }

  Sums weights_;
  Sums targets_;
};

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
    hn::Store(weigh.Begin(hn::Load(tag, &values[i])), tag, &values[i]);
  }
  Stripes stripes;
  for (size_t block = 0; block < values.size(); block += kLanes) {
    for (size_t i = block; i < block + kLanes; i += hn::Lanes(tag))
      hn::Store(weigh.Finish(hn::Load(tag, &values[i])), tag, &values[i]);
    for (size_t i = block; i < block + kLanes; i += Stripes::kCount)
      stripes.Add(&values[i], &targets[i], row_weights.empty() ? nullptr : &row_weights[i]);
  }
  WeightedSums sums = stripes.Totals();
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
    targets[lane] = weights[lane] > 0 ? targets[lane] / weights[lane] : NAN;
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

StripSummer SummerOf(Op kernel) { return FunctionsOf(kernel).first; }

std::vector<double> Sweep(Op kernel, std::span<const Neighbour> neighbours,
                          std::span<const float> factors) {
  std::vector<double> averages(factors.size(), NAN);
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

HWY_EXPORT(SummerOf);
HWY_EXPORT(Sweep);

StripSummer FindStripSummer(Op kernel) { return HWY_DYNAMIC_DISPATCH(SummerOf)(kernel); }

std::vector<double> AveragesByFactor(Op kernel, std::span<const Neighbour> neighbours,
                                     std::span<const float> factors) {
  const FlushDenormals flush;
  return HWY_DYNAMIC_DISPATCH(Sweep)(kernel, neighbours, factors);
}

}  // namespace kgp
#endif
