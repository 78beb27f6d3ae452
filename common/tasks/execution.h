#pragma once

#include <memory>
#include <vector>

#include "common/data/shard.h"
#include "common/expr/program.h"
#include "kgp/v1/task.pb.h"

namespace kgp {

// One for each address that a task names.
using TaskInputs = std::vector<std::shared_ptr<const Shard>>;

// The most that one task may name.
inline constexpr size_t kMaxTaskInputs = 32;

// Checks the task, as it may come from anywhere. The result depends on the arguments alone.
v1::TaskResult Execute(const v1::Task& task, const TaskInputs& inputs);

}  // namespace kgp
