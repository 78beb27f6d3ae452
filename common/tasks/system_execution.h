#pragma once

#include "common/tasks/execution.h"

namespace kgp {

// Does a step of a large solve, for Execute, which has checked the program against the first input.
absl::Status RunSystemStep(const v1::SystemTask& task, const Program& program,
                           const TaskInputs& inputs, v1::SystemResult& result);

}  // namespace kgp
