// A run's progress as text.
#pragma once

#include <string>
#include <vector>

#include "kgp/v1/run.pb.h"

namespace kgp {

// One line for a generation, over all islands.
std::string ProgressLine(const v1::RunStarted& run, const v1::GenerationReport& report);

// What a run is expected to take. Empty for a short one.
std::string ForecastLine(const v1::RunStarted& run);

// The phase, how far it has come, and the time that the whole run has left.
std::string PhaseLine(const v1::RunProgress& progress);

// A bar with that line and, unless the report is empty, a row for each of the first islands and the
// leading measure.
std::vector<std::string> ProgressPanel(const v1::RunStarted& run,
                                       const v1::GenerationReport& report,
                                       const v1::RunProgress& progress);

}  // namespace kgp
