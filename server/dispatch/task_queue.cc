#include "server/dispatch/task_queue.h"

#include <utility>

namespace kgp {

void TaskQueue::Add(const std::string& run, std::shared_ptr<Job> job, OnDone on_done) {
  entries_.push_back({run, std::move(job), std::move(on_done)});
}

void TaskQueue::Cancel(const std::string& run) {
  for (auto next = entries_.begin(); next != entries_.end();) {
    const auto entry = next++;
    if (entry->run == run) Remove(entry);
  }
}

void TaskQueue::Remove(std::list<Entry>::iterator entry) {
  std::erase_if(leases_, [entry](const auto& lease) { return lease.second.entry == entry; });
  entries_.erase(entry);
}

// A list's sort is stable, and keeps the leases' iterators valid.
void TaskQueue::SendToBack(const std::string& run) {
  entries_.sort([&run](const Entry& left, const Entry& right) {
    return left.run != run && right.run == run;
  });
}

std::optional<v1::Task> TaskQueue::Lease() {
  for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
    size_t index = entry->issued;
    if (!entry->released.empty()) {
      index = entry->released.back();
      entry->released.pop_back();
    } else if (entry->issued < entry->job->task_count()) {
      ++entry->issued;
    } else {
      continue;
    }
    v1::Task task = entry->job->MakeTask(index);
    task.set_id(++last_task_id_);
    leases_[task.id()] = {entry, index};
    SendToBack(entry->run);
    return task;
  }
  return std::nullopt;
}

void TaskQueue::Release(uint64_t task_id) {
  const auto lease = leases_.extract(task_id);
  if (lease) lease.mapped().entry->released.push_back(lease.mapped().index);
}

bool TaskQueue::Complete(const v1::TaskResult& result, const std::string& instruction_set) {
  const auto lease = leases_.extract(result.id());
  if (!lease) return false;
  const auto [entry, index] = lease.mapped();
  entry->outcome.instruction_sets.insert(instruction_set);
  entry->outcome.status =
      result.has_error() ? absl::InternalError("a worker failed: " + result.error())
                         : At("a worker's result is invalid", entry->job->Accept(index, result));
  if (entry->outcome.status.ok() && ++entry->accepted < entry->job->task_count()) return false;

  const Entry done = std::move(*entry);
  Remove(entry);
  done.on_done(done.outcome);
  return true;
}

}  // namespace kgp
