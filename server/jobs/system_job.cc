#include "server/jobs/system_job.h"

#include <algorithm>
#include <utility>

namespace kgp {

SystemJob::SystemJob(v1::SystemTask common, std::vector<Step> steps, size_t matrix_bytes, Fill fill,
                     Take take)
    : common_(std::move(common)),
      steps_(std::move(steps)),
      matrix_bytes_(matrix_bytes),
      fill_(std::move(fill)),
      take_(std::move(take)) {}

v1::Task SystemJob::Instructions(size_t index) const {
  v1::Task task;
  *task.mutable_system() = common_;
  fill_(index, *task.mutable_system());
  return task;
}

absl::Status SystemJob::Accept(size_t index, const v1::TaskResult& result) {
  if (!result.has_system()) return BadInput("it answers another kind of task");
  const auto fits = [](const v1::SystemResult::List& list, size_t size) {
    return AreFinite(list.numbers(), size);
  };
  const auto& own = result.system().lists();
  if (!own.empty() && !std::ranges::equal(own, steps_[index].sizes, fits))
    return BadInput("it does not have the finite numbers that its step needs");
  waiting_[index] = result.system();
  while (const auto next = waiting_.extract(taken_)) {
    Lists lists;
    for (const v1::SystemResult::List& list : next.mapped().lists())
      lists.emplace_back(list.numbers().data(), list.numbers_size());
    has_failed_ |= lists.empty();
    if (!lists.empty()) take_(taken_, lists);
    ++taken_;
  }
  return absl::OkStatus();
}

}  // namespace kgp
