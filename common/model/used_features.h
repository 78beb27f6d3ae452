#pragma once

#include <vector>

#include "common/data/partition.h"
#include "common/expr/program.h"

namespace kgp {

// For each feature, whether its value can change a prediction or its spread. Only the features and
// the categories of the references count.
std::vector<bool> UsedFeatures(const Program& program, const Rows& references,
                               const Partitioning& partitioning);

}  // namespace kgp
