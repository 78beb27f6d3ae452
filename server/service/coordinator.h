#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "kgp/v1/work_service.pb.h"
#include "server/dispatch/background_tasks.h"
#include "server/dispatch/task_queue.h"
#include "server/dispatch/worker_registry.h"
#include "server/monitor/task_metrics.h"
#include "server/service/run.h"

namespace kgp {

// All that a run needs to go on.
struct LoadedRun {
  v1::RunRecord record;
  std::shared_ptr<Training> training;
};

// The active runs, their task queue and the workers, behind one lock. It does no I/O and has no
// thread, so a crash loses all of it, and a test can drive it with a clock of its own.
class Coordinator {
 public:
  using Clock = std::function<Time()>;

  explicit Coordinator(Duration lease_time = kDefaultLeaseTime,
                       Clock clock = std::chrono::steady_clock::now);

  // For the RunKeeper. Each call that names a run does nothing if the run is not active.
  void Activate(LoadedRun&& loaded);
  void Drop(const std::string& run);
  std::vector<std::string> ActiveRuns();
  void Stop(const std::string& run);
  // Absent if nothing has happened.
  std::optional<RunChange> TakeChange(const std::string& run);
  // While there is a reason, which is as in RunWaiting, no task of the run is leased.
  void Pause(const std::string& run, const std::string& reason);
  // Absent if the run is not active.
  std::optional<v1::RunProgress> ProgressOf(const std::string& run);
  // As in RunWaiting. Absent if the run is neither active nor parked.
  std::optional<std::string> WaitingFor(const std::string& run);
  // The active runs for whose tasks no worker has had room for a while. Parking one drops it, and
  // notes what it needs. Dropping a run forgets that.
  std::vector<std::string> StarvedRuns();
  void Park(const std::string& run);
  bool IsParked(const std::string& run);
  // Forgets the parked runs that a worker now has room for, and returns whether there were any.
  bool Unpark();

  // Returns early once a run has a change to take.
  void AwaitChange(Duration patience);

  // Does one background task of a run, such as breeding, without the lock. Returns false if none is
  // waiting. Several threads may call it.
  bool DoBackgroundTask();
  // Returns early once a background task is waiting.
  void AwaitBackgroundTask(Duration patience);
  // Expires leases, tells runs the time, and moves runs whose class of worker has gone. Call it
  // several times a second.
  void Tick();

  // For workers. Join counts a stream, and returns the id under which the other calls know it.
  uint64_t Join(const v1::WorkerHello& hello, const std::string& peer);
  // The stream has ended, perhaps with a task in hand.
  void Disconnect(uint64_t worker, std::optional<uint64_t> task_id);
  std::optional<v1::Task> AwaitTask(uint64_t worker, Duration patience);
  // For a task that never reached its worker.
  void Release(uint64_t task_id);
  void Complete(uint64_t worker, const v1::WorkRequest& answer);
  v1::RenewResponse Renew(const v1::RenewRequest& request);
  void Leave(uint64_t worker);
  // Null unless an active run has it.
  std::shared_ptr<const std::string> FindShard(const std::string& address);
  std::vector<v1::WorkerInfo> Workers();

  void WriteMetrics(MetricsPage& page);

  // Ends all waiting, now and later, and leases no more.
  void Close();
  bool is_closed();

 private:
  struct ActiveRun {
    ActiveRun(LoadedRun loaded, TaskQueue& queue, BackgroundTasks& background);

    double SecondsSpent(Time now) const;
    // Until the next lease.
    void StopClock(Time now);

    Run run;
    // The time limit counts from the first lease, and not while the run is waiting.
    double earlier_seconds;
    std::optional<Time> first_lease;
    std::string pause_reason;
    // Empty until a worker could take a task of the run.
    std::string worker_class;
    // Since when the run has had no worker of that class, while it could have had another.
    std::optional<Time> stranded_since;
    // Since when it has had workers, but none with room.
    std::optional<Time> starved_since;
  };

  struct ParkedRun {
    size_t task_bytes;
    std::string worker_class;
  };

  // Tasks are handed to these, since waking hundreds to look for one would take longer than it.
  struct IdleStream {
    uint64_t worker;
    std::optional<v1::Task> task;
    std::condition_variable is_served;
  };

  ActiveRun* Find(const std::string& run);
  std::optional<v1::Task> Lease(uint64_t worker);
  void SetClass(const std::string& run, const std::string& worker_class);
  void MoveIfStranded(const std::string& run, Time now);
  // After anything that may have made a task, a background task or an event.
  void Notify();

  const Duration lease_time_;
  const Clock clock_;

  std::mutex mutex_;
  std::list<IdleStream> idle_;
  std::condition_variable background_task_added_;
  std::condition_variable run_changed_;
  bool is_closed_ = false;
  WorkerRegistry registry_;
  TaskQueue queue_;
  BackgroundTasks background_;
  TaskMetrics metrics_;
  std::map<std::string, ActiveRun> runs_;
  std::map<std::string, ParkedRun> parked_;
};

}  // namespace kgp
