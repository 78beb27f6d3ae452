// The training rows behind a prediction. Every predictor but the direct one is linear in the
// targets: its prediction is their mean, plus each row's share times that row's gap from the mean.
// With a transformed target, this holds for the transformed values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "common/model/predictor.h"

namespace kgp {

struct RowShare {
  uint32_t row = 0;
  // Under ridge and local-linear, which follow trends, it may be below 0 or above 1.
  double share = 0;
};

struct Support {
  // By falling size. None is zero.
  std::vector<RowShare> largest;
  // The other rows' shares, summed.
  double rest = 0;
};

// For each query, with at most `count` rows. Ridge repeats its fit for this, in each cell that a
// query falls in.
absl::StatusOr<std::vector<Support>> SupportOf(const Predictor& predictor, const Rows& queries,
                                               size_t count);

}  // namespace kgp
