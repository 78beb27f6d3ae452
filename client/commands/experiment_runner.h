#pragma once

#include "client/commands/experiment.h"
#include "client/research/plan.h"

namespace kgp {

// Gives every run its scores, several runs at a time, and rewrites the CSV file after each. A run
// that fails does not hold up the others, but makes this an error. With nothing left to do, it
// calls no server.
absl::Status MakeMissingRuns(const ExperimentOptions& options, Experiment& experiment,
                             Console& console);

}  // namespace kgp
