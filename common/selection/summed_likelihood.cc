#include "common/selection/summed_likelihood.h"

#include <algorithm>
#include <cmath>

#include "common/base/cancellation.h"
#include "common/expr/hyperparameters.h"

namespace kgp {

LikelihoodValue SummedLikelihood(const Program& program, std::span<const double> hyperparameters,
                                 std::span<const Rows> blocks, std::span<RowHints> hints) {
  LikelihoodValue total{.gradient = std::vector<double>(hyperparameters.size())};
  for (const Rows& block : blocks) {
    if (IsCancelled()) return {HUGE_VAL, total.gradient};
    const std::optional<LikelihoodValue> own =
        LikelihoodOf(program).evaluate(program, hyperparameters, block, hints);
    if (!own) return {HUGE_VAL, total.gradient};
    total.loss += own->loss;
    std::ranges::transform(total.gradient, own->gradient, total.gradient.begin(), std::plus());
  }
  return total;
}

std::vector<double> SummedCurvatures(const Program& program, std::span<const Rows> blocks) {
  // Each costs nearly as much as an evaluation, and a rough curvature suffices.
  constexpr size_t kProbes = 4;
  std::vector<double> sums(HyperparametersOf(program).size());
  const auto curvatures = LikelihoodOf(program).curvatures;
  if (curvatures == nullptr) return sums;
  for (const Rows& block : blocks)
    std::ranges::transform(sums,
                           curvatures(program, block, std::max<size_t>(1, kProbes / blocks.size())),
                           sums.begin(), std::plus());
  return sums;
}

}  // namespace kgp
