#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/estimators/estimator.h"

namespace kgp {

#define KGP_DECLARE(id, ...) const Estimator& id##Estimator();
KGP_ESTIMATORS(KGP_DECLARE)
#undef KGP_DECLARE

// A measure and a formula have no root that names their estimator.
const Estimator& SmootherEstimator();
const Estimator& FormulaEstimator();

// Of any whole program. Of an ensemble, its first member's.
const Estimator& EstimatorOf(Subtree program);

// By the name that --predictor has. Null if there is none.
const Estimator* FindEstimator(std::string_view name);
std::vector<std::string> EstimatorNames();

// Whether every member's estimator has `AsLinear`.
bool HasLinearFit(const Program& program);

}  // namespace kgp
