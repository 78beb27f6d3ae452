// What a run leaves behind: its result and its model.
#pragma once

#include "server/methods/answers.h"

namespace kgp {

// Sums up the outcome, and says what the user should know. The outcome has a program.
v1::RunResult Conclude(const Context& run, const Outcome& outcome, const Answers& answers,
                       const Candidate& baseline, const Answers& of_baseline);

// Holds nothing that depends on the workers or the time.
v1::Model BuildModel(const Context& run, Outcome outcome, const Answers& answers,
                     const Candidate& baseline, const v1::Summary& summary);

}  // namespace kgp
