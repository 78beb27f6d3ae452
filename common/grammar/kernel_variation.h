// How the default search starts and varies (ridge NOISE KERNEL) programs. Types make each a valid
// kernel.
//
// Tuning a program costs as much as thousands of measures, so few can be tried. A change therefore
// keeps the parent's tuned constants, and starts its new part where it alters little.
#pragma once

#include <cstddef>
#include <vector>

#include "common/base/random.h"
#include "common/program/program.h"

namespace kgp {

// Variation makes no program larger than this, so that formulas stay readable.
inline constexpr size_t kMaxKernelNodes = 90;

// Plain shapes for standardised rows, with constants that are yet to be tuned.
std::vector<Program> SeedKernels(size_t features);

// Wraps a subtree in a new form, drops a form, swaps one for its like, or ties or unties the
// features of a constant.
Program MutateKernel(const Program& parent, size_t features, Random& random);

// Puts one of the donor's distances or kernels beside, or in the place of, one of the receiver's.
Program CrossKernels(const Program& receiver, const Program& donor, Random& random);

}  // namespace kgp
