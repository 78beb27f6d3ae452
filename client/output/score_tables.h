#pragma once

#include <optional>
#include <string>

#include "client/output/reporter.h"

// Scores as text, each beside the baseline's.

namespace kgp {

// The announced scores, and then any test's.
std::string ResultTable(const v1::Summary& summary, const std::optional<Comparison>& test);

// Lines about the model's and the baseline's fits.
std::string FitNotes(const v1::Summary& summary);

std::string ComparisonTable(const Comparison& scores);

}  // namespace kgp
