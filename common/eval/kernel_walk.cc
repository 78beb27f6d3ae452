#include "common/eval/kernel_walk.h"

#include <algorithm>
#include <cmath>

namespace kgp {
namespace {

// The rows and, inside a body, the feature.
struct Place {
  std::span<const float> left;
  std::span<const float> right;
  size_t feature = 0;
  bool is_in_body = false;
};

// A warp reads the left row.
double ValueAt(Subtree tree, Place place) {
  const auto argument = [&](size_t position) { return ValueAt(Argument(tree, position), place); };
  const auto right_warp = [&] {
    return ValueAt(Argument(tree, 0), {place.right, place.left, place.feature});
  };
  const size_t features = place.left.size() / 2;
  double total = 0;
  switch (tree.front().op) {
    case Op::kPerFeature:
      return tree.front().per_feature[place.feature];
    case Op::kValue:
      return place.left[place.feature];
    case Op::kRank:
      return place.left[features + place.feature];
    case Op::kMix:
      return (argument(0) * argument(1)) + ((1 - argument(0)) * argument(2));
    case Op::kSquash:
      return std::tanh(argument(0) * argument(1));
    case Op::kGrow:
      return std::exp(std::min(argument(0), kGrowthLimit));
    case Op::kSame:
      if (place.is_in_body) return place.left[place.feature] == place.right[place.feature] ? 1 : 0;
      return std::ranges::equal(place.left, place.right) ? 1 : 0;
    case Op::kGap:
      return std::abs(argument(0) - right_warp());
    case Op::kSquaredGap:
      return std::pow(argument(0) - right_warp(), 2);
    case Op::kDot:
      return argument(0) * right_warp();
    case Op::kSum:
    case Op::kEach:
    case Op::kTotal:
      place.is_in_body = true;
      for (place.feature = 0; place.feature < features; ++place.feature) total += argument(0);
      return total;
    case Op::kPlus:
    case Op::kOr:
    case Op::kShift:
      return argument(0) + argument(1);
    case Op::kScaled:
    case Op::kGain:
    case Op::kAnd:
    case Op::kTimes:
      return argument(0) * argument(1);
    case Op::kRoot:
      return std::sqrt(argument(1) + std::pow(argument(0), 2)) - argument(0);
    case Op::kLog1p:
      return std::log1p(argument(0) * argument(1));
    case Op::kSaturate:
      return 1 - std::exp(-argument(0) * argument(1));
    case Op::kPower:
      return std::pow(argument(1), argument(0));
    case Op::kDecay:
      return std::exp(-argument(0));
    default:
      return tree.front().value;
  }
}

}  // namespace

double WalkKernel(Subtree kernel, std::span<const float> left, std::span<const float> right) {
  return ValueAt(kernel, {left, right});
}

}  // namespace kgp
