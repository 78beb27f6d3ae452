#pragma once

#include <cstdint>

#include "common/data/shard.h"
#include "kgp/v1/task.pb.h"

namespace kgp {

// The most that a spec can ask of one tuning.
inline constexpr uint32_t kMaxTaskEvaluations = 10'000;

// Does a task on its shard. A task that makes no sense, or asks far more than a server would, gets
// a result with an error. Thread-safe.
v1::TaskResult Execute(const v1::Task& task, const Shard& shard);

}  // namespace kgp
