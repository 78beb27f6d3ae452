#pragma once

#include <cmath>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/selection/candidate.h"
#include "server/jobs/job.h"
#include "server/methods/async.h"
#include "server/methods/blob_store.h"
#include "server/search/archipelago.h"

namespace kgp {

// How far a run had come when it was last saved.
struct SavedProgress {
  v1::Checkpoint checkpoint;
  std::vector<v1::GenerationArchive> archives;
  std::vector<v1::Stage> stages;
  // Unspecified while the search may go on.
  v1::StopReason stop_reason = v1::STOP_REASON_UNSPECIFIED;
};

// The work that a method expects, in nominal seconds (costs.h): from now to the end of the phase,
// and after that.
struct Outlook {
  // As in RunProgress.
  std::string phase;
  double seconds = 0;
  double later_seconds = 0;
};

// Under a time limit: the fraction that is used, and the nominal seconds of work that the rest
// allows at the pace so far.
struct TimeLeft {
  double used = 0;
  double work = HUGE_VAL;
};

// What a method has to show and to save.
struct Progress {
  std::vector<v1::RunEvent> events;
  // One for each generation among those events, and the islands after the last.
  std::vector<v1::GenerationArchive> archives;
  std::optional<Snapshot> snapshot;
  std::vector<v1::Stage> stages;
  std::optional<double> baseline_nmse;
  std::optional<Outlook> outlook;
  std::shared_ptr<const std::string> model;
};

// What a method asks for in one step. Each piece of work has an id, under which it is answered.
struct Requests {
  struct Mapping {
    uint64_t id;
    std::shared_ptr<Job> job;
    // Of the task that has the most.
    size_t input_bytes;
    // Of all its tasks, nominal.
    double seconds;
  };
  struct Computation {
    uint64_t id;
    std::function<void()> work;
  };

  std::vector<Mapping> jobs;
  std::vector<Computation> computations;
  // Work that is no longer wanted. It may be among the above.
  std::vector<uint64_t> withdrawn;
  Progress progress;
};

// What has happened since the last step.
struct Replies {
  std::vector<uint64_t> done;
  // Of the workers that did it.
  std::set<std::string> worker_classes;
  bool is_stopped = false;
  std::optional<TimeLeft> time_left;
};

// All that a method can do outside itself. It only gathers requests and hands out replies, so a
// method needs no thread, clock or network. Two drivers serve it: `Run` on the task queue, and
// `RunInProcess`.
//
// Work that fails is never answered: the driver ends the run. Only `blobs` is thread-safe.
class Executor {
 public:
  explicit Executor(SavedProgress saved);

  // For methods.

  // Has every task of the job done. Together they take about these nominal seconds.
  Async<> Map(std::shared_ptr<Job> job, double seconds);
  // Has it done beside the method, on any thread. It must own all that it uses.
  Async<> Compute(std::function<void()> work);
  // Gives the address by which tasks can name the bytes.
  std::string Publish(BlobStore::Maker make) { return blobs_.Put(std::move(make)); }
  // The same, for as long as the address lives.
  std::shared_ptr<const std::string> Hold(std::string bytes) {
    return blobs_.Hold(std::move(bytes));
  }

  // What `find` finds, which is then saved. After a crash, it is not called again.
  Async<Candidates> Stage(const std::string& name, const std::function<Async<Candidates>()>& find);

  // Ends after the next step's replies, of which a stop and the passing of limited time are two.
  Async<> NextStep();
  // Ends the run, and never ends itself.
  Async<> Fail(const absl::Status& cause);

  const SavedProgress& saved() const { return saved_; }
  // Why the search is over, if that was settled outside it.
  std::optional<v1::StopReason> stop() const { return stop_; }
  bool is_stopped() const { return stop_ == v1::STOP_REASON_STOPPED; }
  const TimeLeft& time_left() const { return time_left_; }
  // Those that have had a part in the run.
  const std::set<std::string>& worker_classes() const { return worker_classes_; }
  const std::set<std::string>& kgp_versions() const { return kgp_versions_; }
  Progress& progress() { return requests_.progress; }

  // For drivers.

  // The method goes on within this call.
  void Deliver(const Replies& replies);
  Requests TakeRequests() { return std::exchange(requests_, {}); }
  const BlobStore& blobs() const { return blobs_; }

 private:
  Async<> Answer(uint64_t id);
  Async<Candidates> Save(std::string name, Async<Candidates> finding);
  Async<Candidates> Restore(const v1::Stage& stage);

  const SavedProgress saved_;
  BlobStore blobs_;
  Requests requests_;
  std::optional<v1::StopReason> stop_;
  TimeLeft time_left_;
  std::set<std::string> worker_classes_;
  std::set<std::string> kgp_versions_;
  uint64_t last_id_ = 0;
  std::map<uint64_t, Event*> awaited_;
  // The ids that the next step answers by itself.
  std::vector<uint64_t> watchers_;
};

}  // namespace kgp
