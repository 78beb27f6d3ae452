#include "server/methods/evolution.h"

#include <algorithm>
#include <map>

#include "server/methods/forecast.h"

namespace kgp {
namespace {

// The search leaves the finishing its time. But that can make do with less, and has little to go on
// before the first generation.
bool IsOutOfTime(const Context& run, uint32_t generation) {
  const TimeLeft& left = run.executor.time_left();
  return left.used >= (generation == 0 ? 0.6 : 0.3) && left.work <= run.forecast.after_search();
}

void Expect(Context& run, uint32_t generation) {
  run.executor.progress().outlook = {"search", SearchSecondsAfter(run, generation),
                                     run.forecast.after_search()};
}

v1::StopReason ReasonToEnd(const Context& run, const Archipelago& islands) {
  const uint32_t generation = islands.finished_generation();
  if (const std::optional<v1::StopReason> stop = run.executor.stop()) return *stop;
  if (generation == run.spec.generations()) return v1::STOP_REASON_COMPLETED;
  if (islands.HasStalled(generation)) return v1::STOP_REASON_STALLED;
  return IsOutOfTime(run, generation) ? v1::STOP_REASON_TIME_LIMIT : v1::STOP_REASON_UNSPECIFIED;
}

void ReportGeneration(const Archipelago& islands, Executor& executor) {
  const uint32_t generation = islands.finished_generation();
  Progress& progress = executor.progress();
  *progress.events.emplace_back().mutable_generation() = islands.Report(generation);
  progress.archives.push_back(islands.Archive(generation));
  v1::Checkpoint& checkpoint = progress.snapshot.emplace(islands.TakeSnapshot()).checkpoint;
  for (const std::string& name : executor.worker_classes()) checkpoint.add_instruction_sets(name);
  for (const std::string& version : executor.kgp_versions()) checkpoint.add_kgp_versions(version);
}

}  // namespace

Async<SearchResult> Evolve(Context& run, ScoreTrial score) {
  const MeasurePlan& measures = run.plan.measures;
  Archipelago islands(
      run.spec, measures.tenths.empty() ? run.plan.searched.size() : measures.query_rows.size(),
      run.setting);
  const absl::Status restored =
      islands.Restore(run.executor.saved().checkpoint, run.executor.saved().archives);
  if (!restored.ok()) co_await run.executor.Fail(At("its checkpoint is damaged", restored));

  Expect(run, islands.finished_generation());
  std::map<size_t, Async<Population>> trials;
  v1::StopReason reason = ReasonToEnd(run, islands);
  // Trials are recorded one by one, so that where a stall falls does not depend on the timing.
  for (; reason == v1::STOP_REASON_UNSPECIFIED; reason = ReasonToEnd(run, islands)) {
    for (Trial& trial : islands.StartTrials()) {
      const size_t island = trial.island;
      trials.emplace(island, score(std::move(trial)));
    }
    const auto scored =
        std::ranges::find_if(trials, [](const auto& entry) { return entry.second.is_done(); });
    if (scored == trials.end()) {
      co_await run.executor.NextStep();
      continue;
    }
    const uint32_t before = islands.finished_generation();
    islands.Record(scored->first, scored->second.Take());
    trials.erase(scored);
    if (islands.finished_generation() == before) continue;
    ReportGeneration(islands, run.executor);
    Expect(run, islands.finished_generation());
  }

  trials.clear();
  run.EndSearch(reason);
  const uint32_t last = islands.finished_generation();
  SearchResult result{
      islands.Finalists(last),          islands.RunnersUp(), last, islands.Progress(last), reason,
      islands.Kept(std::min(last, 1U)), islands.Kept(last)};
  co_return result;
}

}  // namespace kgp
