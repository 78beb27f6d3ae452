#pragma once

#include <algorithm>
#include <map>

#include "common/estimators/costs.h"
#include "common/selection/problem.h"
#include "server/jobs/scoring_job.h"
#include "server/methods/executor.h"
#include "server/methods/run_data.h"

namespace kgp {

// A dashboard draws the baseline beside a search that is still on. With nobody to see that, the
// search has the workers to itself. The model is the same either way.
enum class BaselineTime : uint8_t { kAfterSearch, kDuringSearch };

// The work that a run is likely to take. A step that it lacks takes none.
struct Forecast {
  struct Step {
    // Nominal (costs.h).
    double seconds = 0;
    // How many can be done at once.
    double tasks = 0;
  };

  double after_search() const { return validate.seconds + retune.seconds + solve.seconds; }

  Step first_generation;
  Step generation;
  Step validate;
  Step retune;
  Step solve;
  // Of the largest task.
  size_t task_bytes = 0;
};

// What a method works with. It outlasts every coroutine of its run.
struct Context {
  Context(v1::RunSpec resolved, RunData loaded, SavedProgress saved)
      : spec(std::move(resolved)),
        data(std::move(loaded)),
        problem(Problem::Of(spec, data.schema, data.training)),
        executor(std::move(saved)) {}

  // Whether it evolves anything. Every measure is perfect on a constant target.
  bool searches() const;
  // How many shards the measures' reference rows make. Other programs count as having one.
  size_t shard_count() const;

  // Tells watchers that only the finishing is left, and lets the baseline start.
  void EndSearch(v1::StopReason reason);

  // Notes a step that a stop or the time limit left out.
  void Skip(const std::string& step) {
    if (std::ranges::count(skipped, step) == 0) skipped.push_back(step);
  }

  // As a measure reads them.
  Rows PlainRows(const RowNumbers& rows) const;

  // Rows as tasks need them. Each is published when it is first asked for.
  RankedShard PublishForFit(RowNumbers rows, std::shared_ptr<const Ranks> ranks);
  const std::vector<std::string>& PublishForTuning(const TuningSample& sample);
  std::string PublishPlain(RowNumbers rows);
  const ShardList& MeasurePool();

  const v1::RunSpec spec;
  const RunData data;
  const Setting setting = SettingFor(data.schema, data.training);
  const std::unique_ptr<const Problem> problem;
  const Costs costs{setting, problem->classes()};
  DataPlan plan;
  Forecast forecast;
  Executor executor;
  Event search_ended;
  std::vector<std::string> skipped;

 private:
  // The samples are the plan's.
  std::map<const TuningSample*, std::vector<std::string>> samples_;

  ShardList pool_;
};

}  // namespace kgp
