#pragma once

#include <atomic>

namespace kgp {

// While one lives, long computations on its thread give up once the flag is set. What they then
// return means nothing.
class CancellationScope {
 public:
  explicit CancellationScope(const std::atomic<bool>& flag) { current = &flag; }
  CancellationScope(const CancellationScope&) = delete;
  CancellationScope& operator=(const CancellationScope&) = delete;
  ~CancellationScope() { current = nullptr; }

  static bool IsCancelled() {
    return current != nullptr && current->load(std::memory_order_relaxed);
  }

 private:
  static inline thread_local const std::atomic<bool>* current = nullptr;
};

inline bool IsCancelled() { return CancellationScope::IsCancelled(); }

}  // namespace kgp
