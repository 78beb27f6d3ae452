// Trades a little of a result's accuracy for a shorter program, a step at a time.
#pragma once

#include <optional>
#include <vector>

#include "server/search/population.h"

namespace kgp {

// Smaller programs that differ from a number, or a headed one, in one place and are then
// simplified: a subtree gives way to one of its own parts, to 0 or to 1. A large program gets an
// even sample.
std::vector<Program> Shortenings(const Program& program);

// The next step from a program with the error `current`, if any candidate's error is within
// `most`. It is the smallest that leaves half of the room between them, or else the fittest.
std::optional<Individual> ChooseShortening(const Population& candidates, double current,
                                           double most);

}  // namespace kgp
