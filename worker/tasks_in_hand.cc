#include "worker/tasks_in_hand.h"

namespace kgp {

void TasksInHand::PickUp(uint64_t id, size_t bytes, std::atomic<bool>& is_cancelled) {
  std::unique_lock lock(mutex_);
  tasks_.emplace_back(id, &is_cancelled);
  room_made_.wait(
      lock, [&] { return budget_bytes_ == 0 || bytes_ == 0 || bytes_ + bytes <= budget_bytes_; });
  bytes_ += bytes;
}

void TasksInHand::PutDown(const std::atomic<bool>& is_cancelled, size_t bytes) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(tasks_, [&](const auto& task) { return task.second == &is_cancelled; });
  bytes_ -= bytes;
  room_made_.notify_all();
}

void TasksInHand::Cancel(uint64_t id) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [own, is_cancelled] : tasks_) {
    if (own == id) *is_cancelled = true;
  }
}

std::vector<uint64_t> TasksInHand::Ids() {
  const std::scoped_lock lock(mutex_);
  std::vector<uint64_t> ids;
  ids.reserve(tasks_.size());
  for (const auto& task : tasks_) ids.push_back(task.first);
  return ids;
}

}  // namespace kgp
