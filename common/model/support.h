// The training rows behind a prediction. Every predictor of numbers but the direct one is linear in
// the targets: its prediction is their mean, plus each row's share times that row's gap from the
// mean. With a transformed target, this holds for the transformed values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "common/model/predictor.h"
#include "common/model/row_shares.h"

namespace kgp {

// For each query, with at most `count` rows. Ridge repeats its fit for this, in each cell that a
// query falls in.
absl::StatusOr<std::vector<Support>> SupportOf(const Predictor& predictor, const Rows& queries,
                                               size_t count);

}  // namespace kgp
