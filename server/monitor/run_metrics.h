#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "common/rpc/metrics_page.h"
#include "server/dispatch/worker_profile.h"
#include "server/store/run_store.h"

namespace kgp {

// The metrics of the runs. They follow what is saved, as a watcher does, and a scrape never waits
// for the database. Thread-safe.
class RunMetrics {
 public:
  // A run that has ended keeps its series for this long, unless this many end after it.
  static constexpr std::chrono::minutes kLingering{2};
  static constexpr size_t kMostLingering = 100;

  // For each run that the server finds at its start.
  void NoteStored(const v1::RunInfo& info);
  void NoteSaved(const RunChange& change, Duration writing_time, Time now);
  void NoteNotSaved();
  void NoteDeleted(const std::string& run);

  void Write(Time now, MetricsPage& page);

 private:
  struct Series {
    v1::RunInfo info;
    // Of the last generation. Empty until this server has seen one.
    std::vector<v1::IslandReport> islands;
    // By island, since this server started.
    std::vector<uint64_t> migrations;
    std::optional<double> baseline_nmse;
    std::optional<double> result_nmse;

    void Note(const v1::RunEvent& event);
    void Write(MetricsPage& page) const;
  };

  struct Ending {
    std::string run;
    Time time;
  };

  void SetState(const std::string& run, v1::RunState state);
  void StopLingering(const std::string& run);
  void DropOldSeries(Time now);

  std::mutex mutex_;
  // Of every stored run.
  std::map<std::string, v1::RunState> states_;
  std::map<v1::RunState, size_t> counts_;
  std::map<std::string, Series> series_;
  // The oldest first.
  std::deque<Ending> lingering_;
  uint64_t failed_runs_ = 0;
  prometheus::Histogram checkpoint_times_{DurationBuckets()};
  uint64_t failed_checkpoints_ = 0;
};

// Of an active run. It is never saved.
void WriteProgress(const std::string& run, const v1::RunProgress& progress, MetricsPage& page);

}  // namespace kgp
