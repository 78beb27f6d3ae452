#pragma once

#include "server/service/outcome.h"

namespace kgp {

// Adds to a result what only classes have: their scores and their warnings.
void ConcludeClasses(const RunData& data, const Findings& findings, v1::RunResult& result);

}  // namespace kgp
