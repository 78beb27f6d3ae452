#pragma once

#include "server/service/run_data.h"

namespace kgp {

// Gives the rows of a run with classes their roles, and stores the shards that workers will need.
// `data` has its schema and its training rows.
absl::Status PrepareClasses(const v1::RunSpec& spec, RunData& data, ShardStore& store);

}  // namespace kgp
