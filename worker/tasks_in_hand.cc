#include "worker/tasks_in_hand.h"

namespace kgp {

void TasksInHand::PickUp(uint64_t id, size_t bytes) {
  std::unique_lock lock(mutex_);
  ids_.insert(id);
  room_made_.wait(
      lock, [&] { return budget_bytes_ == 0 || bytes_ == 0 || bytes_ + bytes <= budget_bytes_; });
  bytes_ += bytes;
}

void TasksInHand::PutDown(uint64_t id, size_t bytes) {
  const std::scoped_lock lock(mutex_);
  ids_.erase(ids_.find(id));
  bytes_ -= bytes;
  room_made_.notify_all();
}

std::vector<uint64_t> TasksInHand::Ids() {
  const std::scoped_lock lock(mutex_);
  return {ids_.begin(), ids_.end()};
}

}  // namespace kgp
