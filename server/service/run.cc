#include "server/service/run.h"

#include <limits>
#include <utility>

#include "common/base/logging.h"
#include "common/model/model_file.h"
#include "common/spec/spec.h"
#include "common/spec/written_program.h"
#include "server/dispatch/scoring_job.h"
#include "server/dispatch/tune_job.h"

namespace kgp {
namespace {

Population Scored(std::vector<Program> programs, const std::vector<Loss>& losses) {
  Population scored;
  for (size_t index = 0; index < programs.size(); ++index) {
    const Loss& loss = losses[index];
    scored.push_back({std::move(programs[index]),
                      loss.unweighted > 0 ? std::numeric_limits<double>::infinity() : loss.nmse});
  }
  return scored;
}

Population Scored(const std::vector<Tuned>& kernels, double size_charge) {
  Population scored;
  for (const Tuned& kernel : kernels) {
    scored.push_back({kernel.program, kernel.Charged(size_charge), kernel.nmse});
  }
  return scored;
}

}  // namespace

Run::Run(std::string id, v1::RunSpec spec, RunData data, TaskQueue& queue)
    : id_(std::move(id)),
      spec_(std::move(spec)),
      data_(std::move(data)),
      queue_(queue),
      finishing_(spec_, data_, findings_, std::bind_front(&Run::Queue, this),
                 [this] { Succeed(); }) {
  v1::RunStarted& started = *events_.emplace_back().mutable_started();
  started.set_seed(spec_.seed());
  started.set_islands(spec_.islands());
  started.set_population(spec_.population());
  started.set_shards(static_cast<uint32_t>(data_.shards.addresses.size()));

  if (!spec_.measure().empty()) {
    StartFinishing({*WrittenProgram(spec_.measure(), spec_.predictor())});
  } else if (data_.schema.target().deviation() == 0) {
    // Every measure is perfect on a constant target.
    StartFinishing({});
  } else {
    started.set_generations(spec_.generations());
    started.set_time_limit(spec_.time_limit());
    search_ =
        std::make_unique<Archipelago>(spec_, data_.searched().count(), data_.training.features());
    AdvanceSearch();
  }
}

void Run::Stop(v1::StopReason reason) {
  if (search_) EndSearch(reason);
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

std::optional<v1::StopReason> Run::ReasonToEnd() const {
  const uint32_t generation = findings_.generations;
  if (generation == spec_.generations()) return v1::STOP_REASON_COMPLETED;
  if (search_->HasStalled(generation)) return v1::STOP_REASON_STALLED;

  return std::nullopt;
}

// Generations are judged one by one, so that where a stall falls does not depend on the timing.
void Run::AdvanceSearch() {
  while (!ReasonToEnd() && findings_.generations < search_->finished_generation()) {
    *events_.emplace_back().mutable_generation() = search_->Report(++findings_.generations);
  }
  if (const std::optional<v1::StopReason> reason = ReasonToEnd()) {
    EndSearch(*reason);
    return;
  }
  for (Trial& trial : search_->StartTrials()) {
    SearchesKernels(spec_) ? QueueKernels(trial) : QueueMeasures(std::move(trial));
  }
}

void Run::EndSearch(v1::StopReason reason) {
  findings_.stop_reason = reason;
  queue_.Cancel(id_);
  StartFinishing(std::exchange(search_, nullptr)->Finalists(findings_.generations));
}

void Run::QueueMeasures(Trial trial) {
  Queries queries{Gather(data_.searched(), trial.query_rows), std::move(trial.query_rows)};
  const auto job = std::make_shared<ScoringJob>(trial.programs, std::move(queries), data_.shards);
  Queue(job, [this, job, island = trial.island, programs = std::move(trial.programs)]() mutable {
    search_->Record(island, Scored(std::move(programs), job->Losses()));
    AdvanceSearch();
  });
}

void Run::QueueKernels(const Trial& trial) {
  const v1::RunSpec::Tuning& tuning = spec_.tuning();
  const auto job = std::make_shared<TuneJob>(
      trial.programs, data_.kernels.search_sample,
      trial.generation == 1 ? tuning.full_evaluations() : tuning.evaluations(),
      tuning.size_charge());
  Queue(job, [this, job, island = trial.island] {
    search_->Record(island, Scored(job->tuned(), spec_.tuning().size_charge()));
    AdvanceSearch();
  });
}

void Run::StartFinishing(std::vector<Program> finalists) {
  events_.emplace_back().mutable_finishing();
  finishing_.Start(std::move(finalists));
}

void Run::Succeed() {
  const v1::RunResult result = Conclude(data_, findings_);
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
