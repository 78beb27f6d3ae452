#pragma once

#include <atomic>
#include <functional>
#include <thread>

namespace kgp {

// From now on, the stop signals (SIGINT, SIGTERM and SIGHUP) go to the waiters below. Call it once.
void HoldStopSignals();

// Blocks until a stop signal.
void AwaitStopSignal();

// While it lives, calls `handler` on a thread of its own for each stop signal, so the handler
// may lock and allocate. At most one may exist at a time.
class SignalWatcher {
 public:
  explicit SignalWatcher(std::function<void()> handler);
  SignalWatcher(const SignalWatcher&) = delete;
  SignalWatcher& operator=(const SignalWatcher&) = delete;
  ~SignalWatcher();

 private:
  std::atomic<bool> closing_ = false;
  std::thread thread_;
};

}  // namespace kgp
