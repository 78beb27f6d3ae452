#pragma once

#include "client/export/reference_rows.h"
#include "common/expr/program.h"

namespace kgp::graph {

// Two sets of rows, whose tensors broadcast to every pair that is wanted.
struct Pairs {
  Side left;
  Side right;
  // 1 where the two are one observation, and otherwise 0.
  Tensor same_observation = 0;
};

// A kernel or a distance, from the definitions in common/expr/forms.h. The axis of features has a
// length of 1 in it. It is plain if it reads no row. `like` says which features are categories.
Tensor KernelOf(Subtree kernel, const Pairs& pairs, const Rows& like);

}  // namespace kgp::graph
