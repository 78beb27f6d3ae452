#include "common/learn/pruning.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "common/program/constants.h"

namespace kgp {
namespace {

bool HoldsWeights(const Program& program, size_t node) {
  if (program[node].op != Op::kPerFeature) return false;
  const Op parent = program[node - 1].op;
  return parent == Op::kScaled || parent == Op::kGain || parent == Op::kTimes;
}

// The places, in the flat list of constants, of the weights that a parabola finds cheap to remove.
std::vector<size_t> Suspects(const Program& program, std::span<const double> slopes,
                             std::span<const double> curvatures, double charge) {
  std::vector<size_t> suspects;
  size_t place = 0;
  for (size_t node = 0; node < program.size(); ++node) {
    const size_t first = place;
    std::vector<double> costs;
    for (const double value : ConstantsOf(program[node])) {
      costs.push_back(value == 0 ? -HUGE_VAL
                                 : value * ((value * curvatures[place] / 2) - slopes[place]));
      ++place;
    }
    if (!HoldsWeights(program, node)) continue;
    const double bar = std::min(charge, std::ranges::max(costs));
    for (size_t feature = 0; feature < costs.size(); ++feature) {
      if (std::isfinite(costs[feature]) && costs[feature] < bar)
        suspects.push_back(first + feature);
    }
  }
  return suspects;
}

}  // namespace

// A parabola misses a weight whose size hardly matters but whose presence does, as with a feature
// that acts linearly. The slope near zero gives such a weight away.
Program Pruned(const Program& program, std::span<const double> slopes,
               std::span<const double> curvatures, double charge, const GradientAt& gradient_at) {
  constexpr double kFading = 1e-3;
  const std::vector<size_t> suspects = Suspects(program, slopes, curvatures, charge);
  if (suspects.empty()) return program;
  std::vector<double> constants = FlattenConstants(program);
  std::vector<double> faded = constants;
  for (const size_t place : suspects) faded[place] *= kFading;
  const std::vector<double> faded_slopes = gradient_at(faded);
  for (const size_t place : suspects) {
    if (-constants[place] * (slopes[place] + faded_slopes[place]) / 2 < charge)
      constants[place] = 0;
  }
  return WithConstants(program, constants, std::numeric_limits<float>::max_digits10);
}

Program Unpruned(Program program) {
  for (size_t node = 0; node < program.size(); ++node) {
    if (!HoldsWeights(program, node)) continue;
    std::vector<float>& weights = program[node].per_feature;
    float least = INFINITY;
    for (const float weight : weights) {
      if (weight != 0) least = std::min(least, std::abs(weight));
    }
    if (std::isfinite(least)) std::ranges::replace(weights, 0.0F, least / 20);
  }
  return program;
}

}  // namespace kgp
