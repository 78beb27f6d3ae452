#pragma once

#include <map>

#include "server/dispatch/background_tasks.h"
#include "server/dispatch/task_queue.h"
#include "server/methods/training.h"
#include "server/service/progress_meter.h"
#include "server/store/run_store.h"

namespace kgp {

// What has happened to a run. Its checkpoint, if it has one, is left for the taker to copy.
struct TakenChange {
  RunChange change;
  std::optional<Snapshot> snapshot;
};

// Drives a run's method on the task queue. Each step of the method is a background task, so none of
// its work is done under the caller's lock.
//
// It moves only when a job or a background task is handed back, so it needs no thread and no clock.
// It is not thread-safe. The queue and the background tasks must outlive it.
class Run {
 public:
  Run(v1::RunRecord record, std::shared_ptr<Training> training, TaskQueue& queue,
      BackgroundTasks& background);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run() { CancelWork(); }

  // Cuts the search, if it is still on, at the last generation that every island has finished, and
  // has the method finish in haste.
  void Stop();

  // Takes the seconds that it has had workers for, since it was submitted or resumed.
  void Tick(double seconds);
  v1::RunProgress progress() const { return meter_.progress(); }

  bool has_ended() const { return HasEnded(change_.record.info()); }
  // They may outlast this.
  std::shared_ptr<const BlobStore> blobs() const { return {training_, &training_->blobs()}; }

  // Whether anything has happened that TakeChange has not taken.
  bool has_change() const { return has_change_; }
  // Once it is saved, the run can go on from there.
  TakenChange TakeChange();

 private:
  const std::string& id() const { return change_.record.info().run(); }

  void Announce();
  // Has the method take a step, unless it is in one. The replies then wait for the next.
  void Step();
  void Apply(Requests requests);
  void Record(Progress progress);
  void Queue(const Requests::Mapping& mapping);
  void Answer(uint64_t request);
  void Fail(const absl::Status& cause);
  void CancelWork();

  std::shared_ptr<Training> training_;
  TaskQueue& queue_;
  BackgroundTasks& background_;

  // By request: those that are in the queue.
  std::map<uint64_t, const Job*> jobs_;
  ProgressMeter meter_;
  Replies replies_;
  bool is_in_step_ = false;

  RunChange change_;
  std::optional<Snapshot> snapshot_;
  bool has_change_ = false;
};

}  // namespace kgp
