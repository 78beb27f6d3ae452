#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kgp/v1/run.pb.h"
#include "server/dispatch/chores.h"
#include "server/dispatch/task_queue.h"
#include "server/search/archipelago.h"
#include "server/service/broods.h"
#include "server/service/finishing.h"
#include "server/service/outcome.h"
#include "server/service/run_data.h"
#include "server/store/run_store.h"

namespace kgp {

// How far a run had come when it was last saved.
struct SavedProgress {
  v1::RunRecord record;
  v1::Checkpoint checkpoint;
  std::vector<v1::Chronicle> chronicles;
};

// A dashboard draws the baseline beside a search that is still on. With nobody to see that, the
// search has the workers to itself. The model is the same either way.
enum class BaselineTime : uint8_t { kAfterSearch, kDuringSearch };

// What has happened to a run. Its checkpoint, if it has one, is left for the taker to copy.
struct TakenChange {
  RunChange change;
  std::optional<Snapshot> snapshot;
};

// A run's life: the search, then the baseline's tuning, the final choice and the model.
//
// It moves only when a job or a chore is handed back, so it needs no thread and no clock. It is not
// thread-safe. The queue and the chores must outlive it.
class Run {
 public:
  // The spec is resolved. Queues the first jobs.
  Run(std::string id, v1::RunSpec spec, RunData data, TaskQueue& queue, Chores& chores,
      const SavedProgress& saved = {}, BaselineTime baseline_time = BaselineTime::kAfterSearch);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run() { CancelWork(); }

  // Cuts the search, if it is still on, at the last generation that every island has finished.
  void Stop(v1::StopReason reason = v1::STOP_REASON_STOPPED);

  // In seconds, for the caller to enforce. Zero if there is none, or the search is over.
  double time_limit() const { return is_searching_ ? spec_.time_limit() : 0; }

  // Those that TakeChange has not taken.
  const std::vector<v1::RunEvent>& events() const { return change_.events; }
  bool has_ended() const { return HasEnded(change_.record.info()); }

  // What has happened since the last call. Once it is saved, the run can go on from there.
  TakenChange TakeChange();

  // The model file. Null unless the run ended with a result.
  const std::shared_ptr<const std::string>& model() const { return change_.model; }

 private:
  struct OpenTrial {
    size_t island;
    Broods broods;
    // The breeding, and each job that is not done.
    size_t open_parts = 1;
  };

  // Calls `next` when the job is done, or fails the run.
  void Queue(std::shared_ptr<Job> job, std::function<void()> next);

  void Announce(bool searches, uint32_t resumed_after);
  void StartSearch(const SavedProgress& saved);
  void AdvanceSearch();
  std::optional<v1::StopReason> ReasonToEnd() const;
  void EndSearch(v1::StopReason reason);
  void QueueBrood(const std::shared_ptr<OpenTrial>& trial);
  void EndPart(OpenTrial& trial);
  void QueueKernels(Trial& trial);
  void CancelWork();
  void StartFinishing(const std::vector<Program>& finalists,
                      const std::vector<Program>& runners_up = {});
  void Succeed();
  void Fail(const absl::Status& cause);

  std::string id_;
  v1::RunSpec spec_;
  RunData data_;
  TaskQueue& queue_;
  Chores& chores_;

  // Null if there is nothing to search for. It outlasts the search, for the last checkpoint.
  std::unique_ptr<Archipelago> search_;
  bool is_searching_ = false;

  Findings findings_;
  Finishing finishing_;

  RunChange change_;
};

}  // namespace kgp
