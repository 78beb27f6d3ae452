#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <vector>

namespace kgp {

// A worker's own account of its tasks and their memory. The server keeps one too, but forgets a
// task whose stream breaks, while a thread is still busy with it. Thread-safe.
class TasksInHand {
 public:
  // Zero is no limit.
  explicit TasksInHand(size_t budget_bytes) : budget_bytes_(budget_bytes) {}

  // Waits until the task fits beside the others, or is the only one. Ids lists it meanwhile. The
  // flag must live until the task is put down.
  void PickUp(uint64_t id, size_t bytes, std::atomic<bool>& is_cancelled);
  void PutDown(const std::atomic<bool>& is_cancelled, size_t bytes);

  // Sets the flag of any that has this id.
  void Cancel(uint64_t id);

  std::vector<uint64_t> Ids();

 private:
  const size_t budget_bytes_;
  std::mutex mutex_;
  std::condition_variable room_made_;
  // A restarted server may repeat an id.
  std::vector<std::pair<uint64_t, std::atomic<bool>*>> tasks_;
  size_t bytes_ = 0;
};

}  // namespace kgp
