#pragma once

#include <vector>

#include "common/selection/ensemble_selection.h"
#include "server/methods/context.h"
#include "server/methods/evolution.h"
#include "server/search/finalists.h"

namespace kgp {

// From a search for kernels to its ensemble. No row judges a program that it tuned.

std::vector<Finalist> FinalistsOf(const Context& run, const SearchResult& search);

// Gives fold after fold, each with its version of every finalist.
Async<Candidates> TuneFinalists(Context& run, const std::vector<Finalist>& finalists);

// Gives those that may be chosen, with predictions for the selection rows: each fold's by the
// version that never saw them.
Async<Candidates> OutOfFold(Context& run, const std::vector<Finalist>& finalists,
                            const Candidates& versions);

// The same for variants of the best few: their kernels under other estimators, and with shorter
// length scales.
Async<Candidates> VariantsOf(Context& run, const Selector& selector, const Candidates& finalists,
                             const Candidates& versions);

// Fold after fold.
RowNumbers SelectionRows(const DataPlan& plan);

// Tuning would undo a member's sharpness, so the two are kept apart.
struct ChosenEnsemble {
  // `ensemble` is the program, perhaps tuned again.
  Candidate Rescaled(const Program& ensemble) const;

  Program program;
  // Member after member.
  std::vector<double> sharpnesses;
  Calibrations calibrations;
  // For the selection rows.
  std::vector<double> predictions;
};

// The heaviest members come first, and take their hyperparameters from the folds in turn.
ChosenEnsemble Choose(const Context& run, const Selector& selector, const Candidates& finalists,
                      const Candidates& versions, size_t most_members);

}  // namespace kgp
