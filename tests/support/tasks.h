#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "common/tasks/execution.h"

namespace kgp {

inline v1::TaskResult ExecuteOn(const v1::Task& task, Shard shard) {
  return Execute(task, {std::make_shared<const Shard>(std::move(shard))});
}

// `fetch` gives the bytes at an address.
inline v1::TaskResult ExecuteFrom(const v1::Task& task,
                                  const std::function<std::string(const std::string&)>& fetch) {
  TaskInputs inputs;
  for (const std::string& address : task.inputs())
    inputs.push_back(std::make_shared<const Shard>(DecodeTaskInput(fetch(address)).value()));
  return Execute(task, inputs);
}

}  // namespace kgp
