#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "server/dispatch/backlog.h"
#include "server/dispatch/worker_profile.h"
#include "server/jobs/job.h"

namespace kgp {

struct JobOutcome {
  absl::Status status;
  // Those of the workers that gave its results.
  std::set<std::string> instruction_sets;
};

inline constexpr std::chrono::seconds kDefaultLeaseTime(10);

// Leases out the tasks of jobs, and gathers their results. Not thread-safe.
//
// The next task is from the run with the fewest out or, among those, with the least worker time so
// far. Within a run the oldest job goes first. A task may be out more than once, but never twice to
// one worker. The first result counts.
class TaskQueue {
 public:
  // A task that was lost with this many workers runs alone from then on.
  static constexpr int kLossesToSuspect = 2;
  // One that is lost this many times while alone fails its job.
  static constexpr int kLossesAloneToFail = 3;

  // Called once, when the last result is in or the job fails. It may add and cancel jobs.
  using OnDone = std::function<void(const JobOutcome&)>;

  explicit TaskQueue(Duration lease_time = kDefaultLeaseTime) : lease_time_(lease_time) {}

  // No task's inputs together are larger than `input_bytes`. `work` is in any unit.
  void Add(const std::string& run, std::shared_ptr<Job> job, OnDone on_done, size_t input_bytes = 0,
           double work = 0);

  // Drops the run's jobs without calling them back, and forgets the time that it has had.
  void Cancel(const std::string& run);

  // The same for one job that was added and is not done, but the run keeps its time.
  void Withdraw(const std::string& run, const Job& job);

  // A paused run has no task leased, but its results are still taken.
  void Pause(const std::string& run, bool is_paused);

  // Only workers of this class get the run's tasks. With an empty one, any does.
  void KeepToClass(const std::string& run, const std::string& worker_class);

  // Gives nothing if no task suits the worker, or if it should first end some that it has.
  std::optional<v1::Task> Lease(const WorkerProfile& worker = {}, Time now = {});
  // If not, Lease would give no worker anything.
  bool HasOffers() const;

  // Of a task that was just leased.
  const std::string& RunOf(uint64_t task_id) const { return leases_.at(task_id).entry->share->run; }

  void Renew(uint64_t worker, uint64_t task_id, Time now);

  // Offers again each task whose lease has expired, or that is taking far longer than its like.
  // Returns the names of the workers whose leases expired just now.
  std::vector<std::string> Review(Time now);

  // Each of these three ends a lease, and ignores one that has ended. A task that is released or
  // lost is issued again under a new id, but a loss counts against it.
  void Release(uint64_t task_id);
  void Lose(uint64_t task_id);
  // Returns whether this ended a job.
  bool Complete(const v1::TaskResult& result, const std::string& instruction_set, Time now = {});

  // The ids of a worker's leases.
  std::vector<uint64_t> HeldBy(uint64_t worker) const;

  // Those of them whose answers are no longer wanted.
  std::vector<uint64_t> UnwantedOf(uint64_t worker) const;
  // Each result has counted for an equal part of its job's.
  double WorkDone(const std::string& run) const;
  // What the least of the run's open jobs needs for a task. Zero if it has none.
  size_t LeastMemoryNeeded(const std::string& run) const;

  // Tasks that nobody is working on, but for those of paused runs; and leases that still hold.
  size_t CountWaiting() const;
  size_t CountLeased() const;

  // The kind of a task and the start of its lease. Absent if that has ended.
  std::optional<std::pair<v1::Task::KindCase, Time>> FindLease(uint64_t task_id) const;

 private:
  struct Share;

  // A task that has met with trouble.
  struct Trouble {
    int losses = 0;
    int losses_alone = 0;
    bool was_slow = false;
  };

  struct Entry {
    Share* share;
    std::shared_ptr<Job> job;
    OnDone on_done;
    size_t task_bytes;
    double task_work;
    Backlog backlog;
    // Tasks that nobody is working on, and tasks whose worker is slow.
    std::set<size_t> orphans;
    std::set<size_t> stragglers;
    std::map<size_t, Trouble> troubles;
    size_t accepted = 0;
    JobOutcome outcome;
  };

  struct Pace {
    Duration total{};
    int64_t tasks = 0;
  };

  // A run. It keeps its account while it is between jobs.
  struct Share {
    std::string run;
    std::list<Entry> entries;
    Duration used{};
    double work_done = 0;
    uint64_t last_task_id = 0;
    std::map<v1::Task::KindCase, Pace> paces;
  };

  struct LeaseRecord {
    // Null once the answer is no longer wanted. The worker is still busy with it.
    Entry* entry;
    size_t index;
    v1::Task::KindCase kind;
    uint64_t worker;
    uint64_t host;
    std::string worker_name;
    size_t bytes;
    bool is_alone;
    Time start;
    Time deadline;
    bool has_expired = false;
  };

  // What a worker has in hand.
  struct Load {
    std::vector<const LeaseRecord*> leases;
    size_t bytes = 0;
    size_t largest_bytes = 0;
    bool is_alone = false;
    // What the other workers of its host have.
    size_t neighbours_bytes = 0;
    size_t neighbours_largest_bytes = 0;

    bool Has(const Entry& entry, size_t index) const;
    bool HostHasRoom(const WorkerProfile& worker, size_t task_bytes) const {
      return neighbours_bytes == 0 ||
             neighbours_bytes + bytes + task_bytes <= worker.host_memory_bytes;
    }
    bool HasRoom(const WorkerProfile& worker, size_t task_bytes) const {
      return worker.HasRoom(bytes, task_bytes) && HostHasRoom(worker, task_bytes);
    }
  };

  // With no index, it is any of the entry's backlog.
  struct Offer {
    Entry* entry;
    std::optional<size_t> index;
  };

  Load LoadOf(const WorkerProfile& worker) const;
  std::vector<Share*> SharesInTurn();
  static std::optional<Offer> OfferOf(Share& share, const WorkerProfile& worker, const Load& load);
  static bool IsSuspect(const Offer& offer);
  v1::Task Issue(const Offer& offer, const WorkerProfile& worker, Time now);
  bool IsSlow(const LeaseRecord& lease, Time now) const;

  // Gives the lease, if its answer was still wanted.
  std::optional<LeaseRecord> End(uint64_t task_id);
  void OfferAgain(const LeaseRecord& lease);
  void Remove(Entry& entry);
  void Finish(Entry& entry);

  Duration lease_time_;
  std::map<std::string, Share> shares_;
  std::set<std::string> paused_;
  std::map<std::string, std::string> classes_;
  std::map<uint64_t, LeaseRecord> leases_;
  std::map<uint64_t, std::set<uint64_t>> leases_by_worker_;
  uint64_t last_task_id_ = 0;
};

}  // namespace kgp
