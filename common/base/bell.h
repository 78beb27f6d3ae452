#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace kgp {

// Lets threads wait for something to happen again. A waiter reads rings() before it looks, so that
// it cannot miss a ring that comes in between. Thread-safe.
class Bell {
 public:
  uint64_t rings() {
    const std::scoped_lock lock(mutex_);
    return rings_;
  }

  void Ring() {
    const std::scoped_lock lock(mutex_);
    ++rings_;
    rung_.notify_all();
  }

  // Returns whether it has rung more than `heard` times, which ends the wait early.
  bool Await(uint64_t heard, std::chrono::steady_clock::duration patience) {
    std::unique_lock lock(mutex_);
    return rung_.wait_for(lock, patience, [&] { return rings_ > heard; });
  }

 private:
  std::mutex mutex_;
  std::condition_variable rung_;
  uint64_t rings_ = 0;
};

}  // namespace kgp
