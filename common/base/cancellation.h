#pragma once

#include <atomic>

namespace kgp {

// While one lives, long computations on its thread give up once the flag is set. What they then
// return means nothing.
class CancellationScope {
 public:
  explicit CancellationScope(const std::atomic<bool>& flag) { flag_ = &flag; }
  CancellationScope(const CancellationScope&) = delete;
  CancellationScope& operator=(const CancellationScope&) = delete;
  ~CancellationScope() { flag_ = nullptr; }

  static bool IsCancelled() { return flag_ != nullptr && flag_->load(std::memory_order_relaxed); }

 private:
  static inline thread_local const std::atomic<bool>* flag_ = nullptr;
};

inline bool IsCancelled() { return CancellationScope::IsCancelled(); }

}  // namespace kgp
