#pragma once

#include <vector>

#include "client/export/predictors.h"

namespace kgp::graph {

// Predictive::variances, as [queries, 1]. The neighbours of a query are never `copies`.
absl::StatusOr<Tensor> VariancesOf(const Inference& inference, const std::vector<bool>& copies,
                                   double error_variance);

}  // namespace kgp::graph
