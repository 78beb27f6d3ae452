#pragma once

#include <string>

#include "common/selection/metrics.h"

namespace kgp {

// ROC, precision-recall and lift curves, and a table of thresholds. Empty if all the rows have one
// class.
std::string ThresholdSection(const ClassOutcomes& outcomes, const v1::Column& target);

}  // namespace kgp
