#include "server/service/run.h"

#include <algorithm>
#include <utility>

#include "common/base/logging.h"
#include "server/methods/forecast.h"
#include "server/service/life_cycle.h"

namespace kgp {

Run::Run(v1::RunRecord record, std::shared_ptr<Training> training, TaskQueue& queue,
         BackgroundTasks& background)
    : training_(std::move(training)),
      queue_(queue),
      background_(background),
      meter_(training_->context().spec.time_limit(), record.search_seconds()),
      change_{std::move(record)} {
  if (change_.record.info().state() < v1::RUN_STATE_SEARCHING) Announce();
  Step();
}

void Run::Announce() {
  const Context& run = training_->context();
  v1::RunEvent event;
  v1::RunStarted& started = *event.mutable_started();
  started.set_seed(run.spec.seed());
  started.set_islands(run.spec.islands());
  started.set_population(run.spec.population());
  started.set_shards(static_cast<uint32_t>(run.shard_count()));
  started.set_time_limit(run.spec.time_limit());
  *started.mutable_forecast() = ForecastToProto(run, change_.record.info().generation());
  if (run.searches()) {
    started.set_generations(run.spec.generations());
    started.set_resumed_after(change_.record.info().generation());
  }
  Append(std::move(event), change_);
  has_change_ = true;
}

// The record has it at once, so that it can be saved before the method has heard of it.
void Run::Stop() {
  if (has_ended() || change_.record.info().stop_reason() == v1::STOP_REASON_STOPPED) return;
  change_.record.mutable_info()->set_stop_reason(v1::STOP_REASON_STOPPED);
  has_change_ = true;
  replies_.is_stopped = true;
  Step();
}

void Run::Tick(double seconds) {
  if (has_ended()) return;
  meter_.Update(seconds, queue_.WorkDone(id()));
  if (meter_.has_limit()) Step();
}

TakenChange Run::TakeChange() {
  has_change_ = false;
  return {std::exchange(change_, {change_.record}), std::exchange(snapshot_, std::nullopt)};
}

void Run::Step() {
  if (std::exchange(is_in_step_, true)) return;
  replies_.time_left = meter_.time_left();
  const auto requests = std::make_shared<Requests>();
  const auto step = [training = training_, replies = std::exchange(replies_, {}), requests] {
    *requests = training->Step(replies);
  };
  background_.Add(id(), step, [this, requests] {
    is_in_step_ = false;
    Apply(std::move(*requests));
    if (!has_ended() && (!replies_.done.empty() || replies_.is_stopped)) Step();
  });
}

void Run::Apply(Requests requests) {
  Record(std::move(requests.progress));
  if (has_ended()) return CancelWork();
  for (const Requests::Mapping& mapping : requests.jobs) Queue(mapping);
  for (Requests::Computation& computation : requests.computations) {
    if (std::ranges::count(requests.withdrawn, computation.id) > 0) continue;
    background_.Add(id(), std::move(computation.work),
                    [this, request = computation.id] { Answer(request); });
  }
  for (const uint64_t request : requests.withdrawn) {
    if (const auto job = jobs_.extract(request)) queue_.Withdraw(id(), *job.mapped());
  }
}

void Run::Record(Progress progress) {
  const v1::RunInfo& info = change_.record.info();
  has_change_ |= !progress.events.empty() || !progress.stages.empty() || progress.baseline_nmse;
  std::ranges::move(progress.archives, std::back_inserter(change_.archives));
  std::ranges::move(progress.stages, std::back_inserter(change_.stages));
  change_.record.set_stages(change_.record.stages() +
                            static_cast<uint32_t>(progress.stages.size()));
  if (progress.snapshot) snapshot_ = std::move(progress.snapshot);
  if (progress.baseline_nmse) change_.baseline_nmse = progress.baseline_nmse;
  if (progress.outlook) meter_.Expect(*std::move(progress.outlook), queue_.WorkDone(id()));
  change_.model = std::move(progress.model);

  // A stop that was acknowledged stands, even if the search ended by itself in the same step.
  const bool was_stopped = info.stop_reason() != v1::STOP_REASON_UNSPECIFIED;
  for (v1::RunEvent& event : progress.events) {
    if (has_ended()) return;
    if (event.has_failure()) return Fail(absl::InternalError(event.failure().cause()));
    // After a restart, watchers have already been told.
    if (event.has_finishing() && info.state() == v1::RUN_STATE_FINISHING) continue;
    if (event.has_finishing() && was_stopped)
      event.mutable_finishing()->set_stop_reason(info.stop_reason());
    if (event.has_result()) {
      event.mutable_result()->set_stop_reason(info.stop_reason());
      Log(LogLevel::kInfo, "run_finished", "run {run} finished after generation {generations}",
          {{"run", id()}, {"generations", event.result().generations()}});
    }
    Append(std::move(event), change_);
  }
}

void Run::Queue(const Requests::Mapping& mapping) {
  jobs_[mapping.id] = mapping.job.get();
  const auto on_done = [this, request = mapping.id](const JobOutcome& outcome) {
    jobs_.erase(request);
    replies_.worker_classes.insert(outcome.instruction_sets.begin(),
                                   outcome.instruction_sets.end());
    outcome.status.ok() ? Answer(request) : Fail(outcome.status);
  };
  queue_.Add(id(), mapping.job, on_done, mapping.input_bytes, mapping.seconds);
}

void Run::Answer(uint64_t request) {
  replies_.done.push_back(request);
  Step();
}

void Run::Fail(const absl::Status& cause) {
  CancelWork();
  Append(FailureOf(id(), cause), change_);
  has_change_ = true;
}

void Run::CancelWork() {
  queue_.Cancel(id());
  background_.Cancel(id());
}

}  // namespace kgp
