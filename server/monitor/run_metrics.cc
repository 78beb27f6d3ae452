#include "server/monitor/run_metrics.h"

#include <array>
#include <utility>

namespace kgp {
namespace {

constexpr std::array<std::pair<v1::RunState, const char*>, 5> kStateLabels = {
    {{v1::RUN_STATE_QUEUED, "queued"},
     {v1::RUN_STATE_SEARCHING, "searching"},
     {v1::RUN_STATE_FINISHING, "finishing"},
     {v1::RUN_STATE_FINISHED, "finished"},
     {v1::RUN_STATE_FAILED, "failed"}}};

void WriteIsland(const v1::IslandReport& island, const MetricsPage::Labels& labels,
                 MetricsPage& page) {
  page.Gauge("kgp_run_best_nmse", "The error of the island's fittest program.", island.best_error(),
             labels);
  page.Gauge("kgp_run_median_nmse", "The error of the island's middle program.",
             island.median_error(), labels);
  page.Gauge("kgp_run_mean_program_nodes", "The mean size of the island's programs.",
             island.mean_size(), labels);
  page.Gauge("kgp_run_diversity_ratio",
             "The fraction of the island's programs that differ in more than their constants.",
             island.diversity(), labels);
  page.Gauge("kgp_run_failed_programs", "The island's programs that have an infinite error.",
             island.failures(), labels);
}

}  // namespace

void RunMetrics::Series::Note(const v1::RunEvent& event) {
  if (event.has_started() && event.started().generations() > 0) {
    migrations.resize(event.started().islands());
  } else if (event.has_generation()) {
    islands.assign(event.generation().islands().begin(), event.generation().islands().end());
    migrations.resize(islands.size());
    for (size_t index = 0; index < islands.size(); ++index) {
      migrations[index] += islands[index].immigrants();
    }
  } else if (event.has_result()) {
    baseline_nmse = event.result().summary().baseline().nmse();
    result_nmse = event.result().summary().fit().nmse();
  }
}

void RunMetrics::Series::Write(MetricsPage& page) const {
  const MetricsPage::Labels labels = {{"run", info.run()}};
  page.Gauge("kgp_run_info", "Always 1.", 1,
             {{"run", info.run()}, {"name", info.name()}, {"preset", info.preset()}});
  for (const auto& [state, name] : kStateLabels) {
    page.Gauge("kgp_run_state", "1 for the state that the run is in.",
               info.state() == state ? 1 : 0, {{"run", info.run()}, {"state", name}});
  }
  page.Gauge("kgp_run_generation", "The last generation that every island has finished.",
             info.generation(), labels);
  page.Gauge("kgp_run_generation_limit", "The most generations that the spec allows.",
             info.generations(), labels);
  if (baseline_nmse) {
    page.Gauge("kgp_run_baseline_nmse", "The error of the tuned baseline.", *baseline_nmse, labels);
  }
  if (result_nmse) {
    page.Gauge("kgp_run_result_nmse", "The error that the finished run reported.", *result_nmse,
               labels);
  }
  for (size_t index = 0; index < migrations.size(); ++index) {
    const MetricsPage::Labels place = {{"run", info.run()}, {"island", std::to_string(index + 1)}};
    page.Counter("kgp_run_migrations_total", "Elites that the island took in from others.",
                 migrations[index], place);
    if (index < islands.size()) WriteIsland(islands[index], place, page);
  }
}

void RunMetrics::SetState(const std::string& run, v1::RunState state) {
  const auto [known, is_new] = states_.try_emplace(run, state);
  if (!is_new) --counts_[std::exchange(known->second, state)];
  ++counts_[state];
}

void RunMetrics::StopLingering(const std::string& run) {
  std::erase_if(lingering_, [&run](const Ending& ending) { return ending.run == run; });
}

void RunMetrics::DropOldSeries(Time now) {
  while (lingering_.size() > kMostLingering ||
         (!lingering_.empty() && now - lingering_.front().time >= kLingering)) {
    series_.erase(lingering_.front().run);
    lingering_.pop_front();
  }
}

void RunMetrics::NoteStored(const v1::RunInfo& info) {
  const std::scoped_lock lock(mutex_);
  SetState(info.run(), info.state());
  if (!HasEnded(info)) series_[info.run()].info = info;
}

void RunMetrics::NoteSaved(const RunChange& change, Duration writing_time, Time now) {
  checkpoint_times_.Observe(std::chrono::duration<double>(writing_time).count());
  const v1::RunInfo& info = change.record.info();
  const std::scoped_lock lock(mutex_);
  SetState(info.run(), info.state());
  Series& series = series_[info.run()];
  if (HasEnded(series.info)) {
    // It was resumed.
    StopLingering(info.run());
    series.result_nmse.reset();
  }
  series.info = info;
  if (change.baseline_nmse) series.baseline_nmse = change.baseline_nmse;
  for (const v1::RunEvent& event : change.events) series.Note(event);
  if (info.state() == v1::RUN_STATE_FAILED) ++failed_runs_;
  if (HasEnded(info)) lingering_.push_back({info.run(), now});
  DropOldSeries(now);
}

void RunMetrics::NoteNotSaved() {
  const std::scoped_lock lock(mutex_);
  ++failed_checkpoints_;
}

void RunMetrics::NoteDeleted(const std::string& run) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = states_.extract(run)) --counts_[known.mapped()];
  series_.erase(run);
  StopLingering(run);
}

void RunMetrics::Write(Time now, MetricsPage& page) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [state, name] : kStateLabels) {
    page.Gauge("kgp_server_runs", "Runs that the server holds.", counts_[state], {{"state", name}});
  }
  page.Counter("kgp_server_run_failures_total", "Runs that failed.", failed_runs_);
  page.Histogram("kgp_server_checkpoint_duration_seconds", "The time to save a run's progress.",
                 checkpoint_times_);
  page.Counter("kgp_server_checkpoint_failures_total", "Times that a run could not be saved.",
               failed_checkpoints_);
  DropOldSeries(now);
  for (const auto& [run, series] : series_) series.Write(page);
}

void WriteProgress(const std::string& run, const v1::RunProgress& progress, MetricsPage& page) {
  if (progress.phase().empty()) return;
  page.Gauge("kgp_run_phase_progress_ratio", "The part of its present phase that the run has done.",
             progress.phase_fraction(), {{"run", run}, {"phase", progress.phase()}});
  page.Gauge("kgp_run_progress_ratio", "The part of its expected work that the run has done.",
             progress.fraction(), {{"run", run}});
  if (progress.has_seconds_left()) {
    page.Gauge("kgp_run_remaining_seconds", "The time left, at the pace so far.",
               progress.seconds_left(), {{"run", run}});
  }
}

}  // namespace kgp
