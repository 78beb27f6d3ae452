#include "server/service/run.h"

#include <limits>
#include <utility>

#include "common/base/logging.h"
#include "common/learn/euclidean.h"
#include "common/model/model_file.h"
#include "common/program/parse.h"
#include "server/dispatch/fit_job.h"
#include "server/dispatch/scoring_job.h"
#include "server/dispatch/width_job.h"

namespace kgp {
namespace {

std::vector<double> SearchErrors(const std::vector<Loss>& losses) {
  std::vector<double> errors;
  errors.reserve(losses.size());
  for (const Loss& loss : losses) {
    errors.push_back(loss.unweighted > 0 ? std::numeric_limits<double>::infinity() : loss.nmse);
  }
  return errors;
}

}  // namespace

Run::Run(std::string id, v1::RunSpec spec, RunData data, TaskQueue& queue)
    : id_(std::move(id)), spec_(std::move(spec)), data_(std::move(data)), queue_(queue) {
  v1::RunStarted& started = *events_.emplace_back().mutable_started();
  started.set_seed(spec_.seed());
  started.set_islands(spec_.islands());
  started.set_population(spec_.population());
  started.set_shards(static_cast<uint32_t>(data_.shards.addresses.size()));

  if (!spec_.measure().empty()) {
    StartFinishing({*ParseProgram(spec_.measure())});
  } else if (data_.schema.target().deviation() == 0) {
    // Every measure is perfect on a constant target.
    StartFinishing({});
  } else {
    started.set_generations(spec_.generations());
    search_ = std::make_unique<Archipelago>(spec_, data_.searched().count());
    AdvanceSearch();
  }
}

void Run::Stop() {
  stop_requested_ = true;
  if (search_) AdvanceSearch();
}

void Run::Queue(std::shared_ptr<Job> job, std::function<void()> next) {
  queue_.Add(id_, std::move(job), [this, go_on = std::move(next)](const JobOutcome& outcome) {
    findings_.instruction_sets.insert(outcome.instruction_sets.begin(),
                                      outcome.instruction_sets.end());
    if (outcome.status.ok()) {
      go_on();
    } else {
      Fail(outcome.status);
    }
  });
}

void Run::AdvanceSearch() {
  while (findings_.generations < search_->finished_generation()) {
    *events_.emplace_back().mutable_generation() = search_->Report(++findings_.generations);
  }
  if (findings_.generations >= (stop_requested_ ? 1 : spec_.generations())) {
    queue_.Cancel(id_);
    StartFinishing(std::exchange(search_, nullptr)->Finalists());
    return;
  }
  for (Trial& trial : search_->StartTrials()) QueueTrial(std::move(trial));
}

void Run::QueueTrial(Trial trial) {
  Queries queries{Gather(data_.searched(), trial.query_rows), std::move(trial.query_rows)};
  const auto job = std::make_shared<ScoringJob>(trial.programs, std::move(queries), data_.shards);
  Queue(job, [this, job, island = trial.island] {
    search_->Record(island, SearchErrors(job->Losses()));
    AdvanceSearch();
  });
}

void Run::StartFinishing(std::vector<Program> finalists) {
  events_.emplace_back().mutable_finishing();
  findings_.programs = std::move(finalists);
  const ShardList& sample = data_.baseline_sample;
  const auto job = std::make_shared<WidthJob>(sample.addresses.front(), sample.shard_rows);
  Queue(job, [this, job] {
    findings_.baseline_width = job->BestWidth();
    if (data_.ranked_shard.empty()) {
      ScoreMeasures();
    } else {
      FitRidgeFinalist();
    }
  });
}

void Run::FitRidgeFinalist() {
  const auto job = std::make_shared<FitJob>(findings_.programs.front(), data_.ranked_shard,
                                            data_.training.count());
  Queue(job, [this, job] {
    findings_.coefficients = job->coefficients();
    findings_.losses = {job->LeftOutLoss(data_.scored)};
    ScoreMeasures();
  });
}

void Run::ScoreMeasures() {
  findings_.programs.push_back(EuclideanMeasure(findings_.baseline_width));
  const auto unscored = std::span(findings_.programs).subspan(findings_.losses.size());
  const auto job = std::make_shared<ScoringJob>(std::vector(unscored.begin(), unscored.end()),
                                                data_.scored, data_.shards);
  Queue(job, [this, job] {
    for (const Loss& loss : job->Losses()) findings_.losses.push_back(loss);
    Succeed();
  });
}

void Run::Succeed() {
  const v1::RunResult result = Conclude(spec_, data_, findings_);
  model_ =
      std::make_shared<const std::string>(EncodeModel(BuildModel(spec_, data_, findings_, result)));
  *events_.emplace_back().mutable_result() = result;
  data_ = {};
  findings_ = {};
  Log(LogLevel::kInfo, "run {} finished", id_);
}

void Run::Fail(const absl::Status& cause) {
  queue_.Cancel(id_);
  search_ = nullptr;
  data_ = {};
  events_.emplace_back().mutable_failure()->set_cause(MessageOf(cause));
  Log(LogLevel::kWarning, "run {} failed: {}", id_, MessageOf(cause));
}

}  // namespace kgp
