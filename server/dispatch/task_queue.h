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
#include <vector>

#include "server/dispatch/job.h"

namespace kgp {

struct JobOutcome {
  absl::Status status;
  // Those of the workers that gave its results.
  std::set<std::string> instruction_sets;
};

// Leases out the tasks of jobs, and gathers their results. Runs take turns, and within a run the
// oldest job goes first. Not thread-safe.
class TaskQueue {
 public:
  // Called once, when the last result is in or one is bad. It may add and cancel jobs.
  using OnDone = std::function<void(const JobOutcome&)>;

  void Add(const std::string& run, std::shared_ptr<Job> job, OnDone on_done);

  // Drops the run's jobs without calling them back.
  void Cancel(const std::string& run);

  std::optional<v1::Task> Lease();

  // Of a task that is on lease.
  const std::string& RunOf(uint64_t task_id) const { return leases_.at(task_id).entry->run; }

  // Ends a lease with no result, so that the task is issued again under a new id.
  void Release(uint64_t task_id);

  // Returns whether this ended a job. A late or repeated result is ignored.
  bool Complete(const v1::TaskResult& result, const std::string& instruction_set);

 private:
  struct Entry {
    std::string run;
    std::shared_ptr<Job> job;
    OnDone on_done;
    size_t issued = 0;
    size_t accepted = 0;
    std::vector<size_t> released;
    JobOutcome outcome;
  };

  struct Loan {
    std::list<Entry>::iterator entry;
    size_t index;
  };

  void SendToBack(const std::string& run);
  void Remove(std::list<Entry>::iterator entry);

  std::list<Entry> entries_;
  std::map<uint64_t, Loan> leases_;
  uint64_t last_task_id_ = 0;
};

}  // namespace kgp
