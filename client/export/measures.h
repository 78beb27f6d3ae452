// The paper's language, as common/measure/scalar_walk.cc defines it.
#pragma once

#include <cstddef>

#include "client/export/reference_rows.h"
#include "common/base/status.h"
#include "common/expr/program.h"

namespace kgp::graph {

// t for each pair of rows, as [queries, 1, references]. It is NaN where the iteration monitor cuts
// the pair off. Loops are written out, so this fails for a measure that would be too long.
absl::StatusOr<Tensor> MeasureOf(Subtree program, const Side& queries, const Side& references,
                                 size_t features);

// The negative logarithm of each weight under a smoothing kernel. It is infinite where t is not
// finite.
Tensor CostsUnder(Op kernel, Tensor t);

}  // namespace kgp::graph
