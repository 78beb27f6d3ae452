// The reference evaluator of kernels. Tests hold the fast path to it, and runs never use it.
#pragma once

#include <span>

#include "common/program/program.h"

namespace kgp {

// A kernel's value for two rows, each of which has its ranks appended.
double WalkKernel(Subtree kernel, std::span<const float> left, std::span<const float> right);

}  // namespace kgp
