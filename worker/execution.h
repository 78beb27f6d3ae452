#pragma once

#include "common/data/shard.h"
#include "kgp/v1/task.pb.h"

namespace kgp {

// Does a task on its shard. A task that makes no sense, or asks far more than a server would, gets
// a result with an error. Thread-safe.
v1::TaskResult Execute(const v1::Task& task, const Shard& shard);

}  // namespace kgp
