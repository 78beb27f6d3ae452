// A search's progress as text.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "kgp/v1/run.pb.h"

namespace kgp {

// One line for a generation, over all islands.
std::string ProgressLine(const v1::RunStarted& run, const v1::GenerationReport& report);

// A bar with the time left, a row for each of the first islands, and the leading measure. The
// report is empty before the first generation.
std::vector<std::string> ProgressPanel(const v1::RunStarted& run,
                                       const v1::GenerationReport& report,
                                       std::chrono::duration<double> elapsed);

}  // namespace kgp
