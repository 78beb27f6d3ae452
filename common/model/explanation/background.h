#pragma once

#include <span>

#include "common/model/explanation/scores.h"

namespace kgp {

// At most `count` typical rows that have a prediction. They are chosen so that their mean score,
// and each column's mean effect on it, are near those of all rows. A random sample of 16 would miss
// each by a quarter of its standard deviation.
Rows BackgroundOf(const Predictor& predictor, std::span<const SourceColumn> columns, size_t count);

}  // namespace kgp
