#pragma once

#include "common/data/rows.h"
#include "common/expr/program.h"

namespace kgp {

struct TuningOptions {
  // The rows in one likelihood, which costs their cube.
  size_t block_rows = 0;
  // About the most likelihoods to evaluate.
  size_t evaluations = 0;
  // On the way, a kernel loses the ARD weights that gain less than this in log likelihood.
  double complexity_penalty = 0;
  // Unless it is zero, it picks a quarter of the rows to leave out. Members of an ensemble that are
  // tuned on different bags overfit differently, and much of that cancels.
  uint32_t bag = 0;
  // As in screening.h, before anything else.
  bool screens = false;
};

// How many of those a program is likely to need. A few hyperparameters settle soon.
size_t ExpectedEvaluations(const Program& program, size_t most);

// Tunes the hyperparameters of a predictor that has a kernel or a distance, starting from its own,
// to four significant digits. The rows have ranks, and are distinct. If none that it tries gives a
// likelihood, the program stays as it is.
//
// Rows that fit in one block are tuned on by L-BFGS. Of more, each step of Adam takes a fresh
// block.
Program TuneHyperparameters(const Program& program, const Rows& rows, const TuningOptions& options);

}  // namespace kgp
