#include "common/selection/decision.h"

#include <algorithm>
#include <utility>

namespace kgp {

Decision::Decision(const v1::Column& target, std::vector<Threshold> thresholds)
    : thresholds_(std::move(thresholds)) {
  for (const v1::Class& each : target.classes()) weights_.push_back(each.weight());
}

size_t Decision::ClassFor(std::span<const double> probabilities) const {
  // A rank, and then a score within it.
  const auto claim_of = [&](size_t number) {
    const double probability = probabilities[number];
    const auto own = std::ranges::find(thresholds_, number, &Threshold::number);
    if (own == thresholds_.end())
      return std::pair(0, probability * (weights_.empty() ? 1 : weights_[number]));
    return std::pair(probability >= own->probability ? 1 : -1, probability / own->probability);
  };
  size_t best = 0;
  for (size_t number = 1; number < probabilities.size(); ++number) {
    if (claim_of(number) > claim_of(best)) best = number;
  }
  return best;
}

}  // namespace kgp
