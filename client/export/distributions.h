#pragma once

#include <utility>

#include "client/export/operations.h"
#include "common/model/distribution.h"

namespace kgp::graph {

// PowerWarp's functions.
Tensor Warped(PowerWarp warp, Tensor value);
Tensor LogSlopeAt(PowerWarp warp, Tensor value);

// A Distribution for each query, with the same members and meanings. `knots` is [queries, knots],
// and the other tensors are [queries, 1] or plain.
struct Distributions {
  // [queries, probabilities].
  Tensor Quantiles(Tensor probabilities) const;
  std::pair<Tensor, Tensor> Central(Tensor level) const;

  // `factors` has an entry for each knot, or one for all.
  Distributions Widened(Tensor factors) const;
  Distributions Exposed(Tensor ratio) const;

  Tensor mean;
  Tensor lower;
  Tensor upper;
  bool is_whole = false;
  Tensor at_lower = 0;
  Tensor at_upper = 0;
  Tensor unit = 1;
  PowerWarp warp;
  // Widening takes the warp from a row.
  Tensor is_warped = 1;
  Tensor centre = 0;
  Tensor scale = 1;
  Tensor knots;
};

}  // namespace kgp::graph
