#pragma once

#include <cstddef>
#include <vector>

#include "common/program/program.h"

namespace kgp {

// The programs that a search may build. Every slot must have a leaf that can fill it.
struct Grammar {
  // Every program starts with this, and variation never replaces it.
  Op root = Op::kReduce;
  // What may stand below the root.
  std::vector<Op> ops;
  size_t max_depth = 0;
};

// The paper's KernelGP1: one reduce, at the root.
Grammar KernelGp1Grammar(size_t max_depth);

// Whether `op` has the slot's type and is in scope there.
bool Suits(Op op, const Slot& slot);

}  // namespace kgp
