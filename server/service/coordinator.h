#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "server/dispatch/task_queue.h"
#include "server/service/run.h"

namespace kgp {

// The runs and their task queue behind one lock, which makes this the server's only thread-safe
// door to them. A call that waits gives up after a moment, so that its caller can check on its
// peer.
class Coordinator {
 public:
  struct News {
    std::vector<v1::RunEvent> events;
    // No event will follow these.
    bool has_ended = false;
  };

  // Returns the new run's id.
  std::string Start(const v1::RunSpec& spec, RunData&& data);
  absl::Status Stop(const std::string& run_id);
  absl::StatusOr<News> AwaitEvents(const std::string& run_id, size_t first_event);
  absl::StatusOr<std::shared_ptr<const std::string>> Model(const std::string& run_id);

  std::optional<v1::Task> AwaitTask();
  void Complete(const v1::TaskResult& result, const std::string& instruction_set);
  void Release(uint64_t task_id);

  // Ends all waiting, now and later.
  void Close();

 private:
  using Clock = std::chrono::steady_clock;

  absl::StatusOr<Run*> Find(const std::string& run_id);

  // A run's time limit counts from its first lease, so that waiting in the queue costs it nothing.
  void StartClock(const std::string& run_id);
  // Needs no thread of its own, since watchers and idle workers call in several times a second.
  void StopOverdueRuns();

  std::mutex mutex_;
  std::condition_variable changed_;
  bool closed_ = false;
  TaskQueue queue_;
  std::map<std::string, Run> runs_;
  std::map<std::string, Clock::time_point> deadlines_;
};

}  // namespace kgp
