#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include "common/base/status.h"
#include "kgp/v1/task.pb.h"

namespace kgp {

// Work that splits into numbered tasks. Its answer must not depend on the order of their results.
class Job {
 public:
  Job() = default;
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  virtual ~Job() = default;

  // At least one.
  virtual size_t task_count() const = 0;

  // Made on demand, so that a large job takes little memory. The queue sets the id.
  virtual v1::Task MakeTask(size_t index) const = 0;

  // Called once for each task. Refuses a result that does not answer the task.
  virtual absl::Status Accept(size_t index, const v1::TaskResult& result) = 0;
};

// Whether a list from a worker has `count` numbers, all finite.
inline bool AreFinite(const google::protobuf::RepeatedField<double>& numbers, size_t count) {
  return std::cmp_equal(numbers.size(), count) &&
         std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); });
}

}  // namespace kgp
