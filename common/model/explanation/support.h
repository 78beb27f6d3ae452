// The training rows behind a prediction. Every predictor of numbers but a formula is linear in the
// targets: its prediction is their mean, plus each row's weight times that row's gap from the mean.
// With a transformed target, this holds for the transformed values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "common/model/predictor.h"

namespace kgp {

struct Support {
  // As in Attribution, for each of the rows that were asked about. Under ridge and local-linear,
  // which follow trends, one may be below 0 or above 1.
  std::vector<double> weights;
  // The other rows' weights, summed apart by their signs, since those largely offset each other.
  double others_above_zero = 0;
  double others_below_zero = 0;
  // For classes, as in Attribution and Contest.
  double bias = 0;
  size_t winner = 0;
  size_t runner_up = 0;
};

// `rows` has some training rows for each query. Ridge repeats its fit for this, in each partition
// that a query falls in.
absl::StatusOr<std::vector<Support>> SupportOf(const Predictor& predictor, const Rows& queries,
                                               std::span<const std::vector<uint32_t>> rows);

}  // namespace kgp
