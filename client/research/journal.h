// An experiment's CSV file, which is also all that it needs to go on after an interruption.
#pragma once

#include <string>
#include <string_view>

#include "client/research/plan.h"

namespace kgp {

// "none", "large" or "infinite".
std::string_view PathologyOf(const RunScores& scores);

// A row for each run that has its scores, in the plan's order. Nothing in it depends on when or
// where the runs were made.
std::string JournalCsv(const Experiment& experiment);

// Gives each run the scores that the file holds under its key. A row that is damaged, or is of no
// planned run, is an error, though all the other rows are still taken.
absl::Status ReadJournal(const std::string& path, Experiment& experiment);

}  // namespace kgp
