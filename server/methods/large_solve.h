#pragma once

#include "server/methods/context.h"

namespace kgp {

// The result, with its out-of-sample predictions and its solution, and what to say of that.
struct Finished {
  Candidate result;
  Diagnostics diagnostics;
};

struct SolveLimits {
  // Nominal seconds for the fit. The assessment takes about as many again.
  double budget = 0;
  // Of a factorisation, if one is possible.
  double direct_seconds = HUGE_VAL;
  // Its part of the workers' time, where other members are solved beside it.
  double fraction = 1;
};

// Fits one program to all the rows across the workers, and assesses the other in the same way
// (docs/auto.md). They differ only in their hyperparameters, and are as EnsembleSolver takes them.
// Absent if it turns out that a factorisation is much the cheaper.
Async<std::optional<Finished>> SolveLarge(Context& run, std::string name, Program assessed,
                                          Program fitted, SolveLimits limits);

// What that is likely to take for the fit, before anything is known of the kernel's matrix.
double LargeSolveSeconds(const Context& run, const Program& program, double budget);
size_t LargeSolveBytes(const Context& run);

}  // namespace kgp
