#pragma once

#include <vector>

#include "server/methods/methods.h"

namespace kgp {

// An outcome's out-of-sample values as predict would give them: means, within the target's range.
struct Answers {
  // It has only the retransformation that the model needs.
  v1::Fit fit;
  // For the plan's rows. No value had a part in its own retransformation.
  std::vector<double> assessment;
  std::vector<std::vector<double>> backtests;
  // Searched rows whose errors are like those of the final fit.
  RowNumbers searched;
  std::vector<double> out_of_fold;
};

Answers AnswersOf(const Context& run, const Outcome& outcome);

// The reported error.
double NmseOf(const Context& run, const Answers& answers);

}  // namespace kgp
