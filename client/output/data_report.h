// The summary of a table, before a search.
#pragma once

#include <string>
#include <vector>

#include "client/output/json_line.h"
#include "client/table/examples.h"

namespace kgp {

std::vector<std::string> DataLines(const TrainingData& data);

Json DataJson(const TrainingData& data);

}  // namespace kgp
