#pragma once

#include <span>

#include "common/learn/weighted_sums.h"

namespace kgp {

// Weighs each target by w = 1 / (e^t + 2 + e^-t), or by 0 where t is not finite, and then by its
// row's own weight if there are any.
//
// `t` is at most a tile long, and is aligned and padded as Evaluator::Result leaves it. `targets`
// is at least as long, and finite. The order of the sums is the same at every vector width.
WeightedSums LogisticSums(std::span<const float> t, std::span<const double> targets,
                          std::span<const double> row_weights = {});

}  // namespace kgp
