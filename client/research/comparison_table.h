#pragma once

#include <cstdint>
#include <string>

#include "client/research/comparison.h"

namespace kgp {

enum class TableFormat : uint8_t { kText, kMarkdown, kLatex, kJson };

// In the shape of the paper's Table 6, with a note on how to read it. JSON Lines has a line for
// each run, and then one for each method and table.
std::string ComparisonTable(const Experiment& experiment, const ExperimentSummary& summary,
                            TableFormat format);

}  // namespace kgp
