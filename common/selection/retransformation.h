#pragma once

// From a program's value to a prediction: a mean, and one that the target can have.

#include <span>

#include "common/data/rows.h"
#include "kgp/v1/model.pb.h"

namespace kgp {

// For a target with a transform, from out-of-sample values for these rows. The means then add up
// to the rows' targets. One factor would do that too (Duan, "Smearing Estimate: A Nonparametric
// Retransformation Method"), but only a power suits noise that shrinks or grows with the value.
v1::Retransformation FitRetransformation(const v1::Column& target, const Rows& rows,
                                         std::span<const double> values);

// Both are standardised. A value that is not finite stays.
double PredictionFor(const v1::Column& target, const v1::Fit& fit, double value);

}  // namespace kgp
