#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "common/base/bell.h"
#include "kgp/v1/run_service.pb.h"
#include "server/monitor/run_metrics.h"
#include "server/service/coordinator.h"
#include "server/store/run_store.h"
#include "server/store/upload_store.h"

namespace kgp {

struct RunLimits {
  // Only these are in memory, and have tasks. With zero, the server only keeps runs.
  size_t active_runs = 32;
  size_t queued_runs = 1000;
};

// Makes every change to the stored runs, and moves runs between the store and the coordinator.
//
// The store is the truth: a request is answered only once it is written, and a run is active only
// by being loaded from there. So a new run, a resumed one and one that a crash cut off all start
// the same way. Thread-safe, with no thread of its own.
class RunKeeper {
 public:
  RunKeeper(Database& database, Coordinator& coordinator, const RunLimits& limits,
            bool is_state_temporary = false)
      : database_(database),
        runs_(database),
        uploads_(database),
        coordinator_(coordinator),
        limits_(limits),
        is_state_temporary_(is_state_temporary) {}

  // Tells the metrics of the stored runs, and then of each change. They must outlive this. No run
  // may be loading.
  absl::Status ReportTo(RunMetrics& metrics);

  const RunLimits& limits() const { return limits_; }

  // Returns the run's id. `now` is in seconds since 1970.
  absl::StatusOr<std::string> Submit(const v1::SubmitRequest& request, int64_t now);
  absl::Status Stop(const std::string& id_or_name);
  // Returns the number of the first event to follow.
  absl::StatusOr<uint32_t> Resume(const v1::ResumeRequest& request);
  absl::Status Delete(const v1::DeleteRequest& request);

  // Loads the oldest run that has not ended, if there is a place for it. Returns whether it did.
  absl::StatusOr<bool> ActivateNext();

  // Writes what the active runs have done. One that cannot be written is paused until it can, and
  // one that no worker has room for is parked until one has.
  absl::Status Save();

  // These ring after each write, and whenever ActivateNext may have something to do.
  Bell& saved() { return saved_; }
  Bell& queue_moved() { return queue_moved_; }

 private:
  // These may take seconds, so the caller does not hold the lock.
  absl::StatusOr<std::shared_ptr<Training>> Load(const v1::RunSpec& spec,
                                                 const v1::Dataset& dataset,
                                                 SavedProgress saved = {});
  absl::StatusOr<LoadedRun> LoadSaved(v1::RunRecord record);
  absl::StatusOr<RunChange> TryOut(const v1::SubmitRequest& request);

  // The caller holds the lock.
  absl::StatusOr<std::optional<std::string>> Admit(const v1::SubmitRequest& request);
  absl::Status CheckQueueHasRoom();
  absl::StatusOr<std::optional<v1::RunRecord>> NextInLine();
  void Forget(const std::string& run);
  absl::Status Write(const RunChange& change);
  absl::Status SaveRun(const std::string& run);
  absl::Status SaveChange(RunChange change);

  Database& database_;
  RunStore runs_;
  UploadStore uploads_;
  Coordinator& coordinator_;
  const RunLimits limits_;
  const bool is_state_temporary_;
  Bell saved_;
  Bell queue_moved_;

  // A trial load takes as much memory as an active run, so there is one at a time.
  std::mutex trial_mutex_;
  // Taken before the coordinator's and the database's locks. Workers never wait for it.
  std::mutex mutex_;
  // By run: a change that the database refused.
  std::map<std::string, RunChange> unsaved_;
  bool has_rebuilt_ = false;
  // Null if nobody scrapes this server.
  RunMetrics* metrics_ = nullptr;
};

}  // namespace kgp
