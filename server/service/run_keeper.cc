#include "server/service/run_keeper.h"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <utility>

#include "common/base/logging.h"
#include "common/base/random.h"
#include "common/base/text.h"
#include "common/spec/spec.h"
#include "common/spec/spec_rules.h"
#include "common/spec/stored_spec.h"
#include "server/service/life_cycle.h"

namespace kgp {
namespace {

bool Contains(const std::vector<std::string>& runs, const std::string& run) {
  return std::ranges::find(runs, run) != runs.end();
}

}  // namespace

absl::Status RunKeeper::ReportTo(RunMetrics& metrics) {
  const std::scoped_lock lock(mutex_);
  KGP_ASSIGN_OR_RETURN(const std::vector<v1::RunRecord> records, runs_.List());
  for (const v1::RunRecord& record : records) metrics.NoteStored(record.info());
  metrics_ = &metrics;
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<Training>> RunKeeper::Load(const v1::RunSpec& spec,
                                                          const v1::Dataset& dataset,
                                                          SavedProgress saved) {
  KGP_RETURN_IF_ERROR(CheckSpec(spec));
  KGP_ASSIGN_OR_RETURN(RunData data,
                       LoadRunData(dataset, std::bind_front(&UploadStore::Get, &uploads_)));
  return Training::Create(
      spec, std::move(data), std::move(saved),
      metrics_ != nullptr ? BaselineTime::kDuringSearch : BaselineTime::kAfterSearch);
}

absl::StatusOr<LoadedRun> RunKeeper::LoadSaved(v1::RunRecord record) {
  const v1::RunInfo& info = record.info();
  KGP_ASSIGN_OR_RETURN(v1::Submission submission, runs_.Submission(info.run()));
  UpgradeSpec(*submission.mutable_spec());
  SavedProgress saved{.stop_reason = info.stop_reason()};
  KGP_ASSIGN_OR_RETURN(saved.checkpoint, runs_.Checkpoint(info.run()));
  KGP_ASSIGN_OR_RETURN(saved.archives, runs_.GenerationArchives(info.run()));
  KGP_ASSIGN_OR_RETURN(saved.stages, runs_.Stages(info.run()));
  if (saved.checkpoint.generation() != info.generation() ||
      info.generation() > submission.spec().generations())
    return BadInput("its checkpoint is damaged: it is of another generation");
  KGP_ASSIGN_OR_RETURN(auto training,
                       Load(submission.spec(), submission.dataset(), std::move(saved)));
  return LoadedRun{std::move(record), std::move(training)};
}

absl::Status RunKeeper::CheckQueueHasRoom() {
  KGP_ASSIGN_OR_RETURN(const std::vector<v1::RunRecord> unended, runs_.ListUnended());
  if (unended.size() < limits_.active_runs + limits_.queued_runs) return absl::OkStatus();
  return Error(absl::StatusCode::kResourceExhausted,
               "the server's queue is full, with {} under way or waiting. Try again when one has "
               "ended, or raise the server's --max-queued-runs",
               Counted(unended.size(), "run"));
}

// Gives the run that the request has already started, if it has.
absl::StatusOr<std::optional<std::string>> RunKeeper::Admit(const v1::SubmitRequest& request) {
  KGP_ASSIGN_OR_RETURN(const auto earlier, runs_.FindRequest(request.request_id()));
  if (!earlier) {
    KGP_RETURN_IF_ERROR(CheckQueueHasRoom());
    return std::nullopt;
  }
  if (earlier->request_hash() == RequestHash(request)) return earlier->info().run();
  return BadInput("the request id {} started run {}, which has other data or another spec",
                  Quoted(request.request_id()), earlier->info().run());
}

// Only a trial load finds every fault, and the caller should hear of them now.
absl::StatusOr<RunChange> RunKeeper::TryOut(const v1::SubmitRequest& request) {
  KGP_ASSIGN_OR_RETURN(const v1::RunSpec spec,
                       request.is_spec_resolved() ? request.spec() : ResolveSpec(request.spec()));
  const std::scoped_lock lock(trial_mutex_);
  KGP_ASSIGN_OR_RETURN(const auto trial, Load(spec, request.dataset()));
  return NewRun(request, spec, trial->context().data.training.count());
}

absl::StatusOr<std::string> RunKeeper::Submit(const v1::SubmitRequest& request, int64_t now) {
  KGP_RETURN_IF_ERROR(CheckLabel("the name", request.name()));
  KGP_RETURN_IF_ERROR(CheckLabel("the owner", request.owner()));
  KGP_RETURN_IF_ERROR(CheckLabel("the request id", request.request_id()));
  std::unique_lock lock(mutex_);
  KGP_ASSIGN_OR_RETURN(std::optional<std::string> run, Admit(request));
  if (run) return *run;
  lock.unlock();

  KGP_ASSIGN_OR_RETURN(RunChange change, TryOut(request));

  lock.lock();
  KGP_ASSIGN_OR_RETURN(run, Admit(request));
  if (run) return *run;
  v1::RunInfo& info = *change.record.mutable_info();
  info.set_submitted_at(now);
  while (info.run().empty() || runs_.Find(info.run()).ok()) {
    info.set_run(fmt::format("{:08x}", static_cast<uint32_t>(UnseededNumber())));
  }
  KGP_RETURN_IF_ERROR(Write(change));
  Log(LogLevel::kInfo, "run_submitted", "run {run} was submitted by \"{owner}\", with {rows} rows",
      {{"run", info.run()}, {"owner", info.owner()}, {"rows", info.rows()}, {"name", info.name()}});
  queue_moved_.Ring();
  return info.run();
}

absl::Status RunKeeper::Stop(const std::string& id_or_name) {
  const std::scoped_lock lock(mutex_);
  KGP_ASSIGN_OR_RETURN(v1::RunRecord record, runs_.Find(id_or_name));
  v1::RunInfo& info = *record.mutable_info();
  // Whoever stops the run will not wait for room, and would lose it with the folder.
  if (is_state_temporary_) database_.AllowMemory();
  if (Contains(coordinator_.ActiveRuns(), info.run())) {
    coordinator_.Stop(info.run());
    return At("the run will stop once that can be saved", SaveRun(info.run()));
  }
  if (HasEnded(info) || info.stop_reason() == v1::STOP_REASON_STOPPED) return absl::OkStatus();
  info.set_stop_reason(v1::STOP_REASON_STOPPED);
  KGP_RETURN_IF_ERROR(Write({record}));
  // If it is parked, it may need less memory in haste.
  coordinator_.Drop(info.run());
  queue_moved_.Ring();
  return absl::OkStatus();
}

absl::StatusOr<uint32_t> RunKeeper::Resume(const v1::ResumeRequest& request) {
  KGP_RETURN_IF_ERROR(CheckLabel("the request id", request.request_id()));
  const std::scoped_lock lock(mutex_);
  KGP_ASSIGN_OR_RETURN(const v1::RunRecord record, runs_.Find(request.run()));
  const std::string& run = record.info().run();
  if (IsDamaged(record)) return absl::DataLossError(record.info().failure());
  if (!request.request_id().empty() && request.request_id() == record.resume_id()) {
    return record.events_at_resume();
  }
  const v1::StopReason reason = record.info().stop_reason();
  const bool was_cut_short =
      reason == v1::STOP_REASON_STOPPED || reason == v1::STOP_REASON_TIME_LIMIT;
  if (HasEnded(record.info())) {
    KGP_RETURN_IF_ERROR(CheckQueueHasRoom());
  } else if (request.more_generations() == 0 && !was_cut_short &&
             (!request.has_time_limit() || reason != v1::STOP_REASON_UNSPECIFIED)) {
    return record.events_at_resume();
  } else if (reason == v1::STOP_REASON_UNSPECIFIED) {
    return BadInput("run {} is still searching. Wait for it or stop it, and then ask for more",
                    run);
  }
  KGP_ASSIGN_OR_RETURN(v1::Submission submission, runs_.Submission(run));
  KGP_ASSIGN_OR_RETURN(const RunChange change, Resumed(record, std::move(submission), request));
  KGP_RETURN_IF_ERROR(Write(change));
  // It may have been finishing.
  Forget(run);
  Log(LogLevel::kInfo, "run_resumed", "run {run} was resumed, up to generation {generations}",
      {{"run", run}, {"generations", change.record.info().generations()}});
  queue_moved_.Ring();
  return record.events();
}

absl::Status RunKeeper::Delete(const v1::DeleteRequest& request) {
  const std::scoped_lock lock(mutex_);
  KGP_ASSIGN_OR_RETURN(const v1::RunRecord record, runs_.Find(request.run()));
  const std::string& run = record.info().run();
  if (!HasEnded(record.info()) && !request.force()) {
    return BadInput("run {} has not ended. Stop it first, or pass --force", run);
  }
  KGP_RETURN_IF_ERROR(runs_.Delete(run));
  if (metrics_ != nullptr) metrics_->NoteDeleted(run);
  Forget(run);
  Log(LogLevel::kInfo, "run_deleted", "run {run} was deleted", {{"run", run}});
  saved_.Ring();
  queue_moved_.Ring();
  return absl::OkStatus();
}

absl::StatusOr<std::optional<v1::RunRecord>> RunKeeper::NextInLine() {
  const std::vector<std::string> active = coordinator_.ActiveRuns();
  if (active.size() >= limits_.active_runs) return std::nullopt;
  KGP_ASSIGN_OR_RETURN(std::vector<v1::RunRecord> unended, runs_.ListUnended());
  for (v1::RunRecord& record : unended) {
    if (!HasEnded(record.info()) && !Contains(active, record.info().run()) &&
        !coordinator_.IsParked(record.info().run()))
      return std::move(record);
  }
  return std::nullopt;
}

absl::StatusOr<bool> RunKeeper::ActivateNext() {
  std::unique_lock lock(mutex_);
  KGP_ASSIGN_OR_RETURN(const std::optional<v1::RunRecord> next, NextInLine());
  if (!next) return false;
  const std::string& run = next->info().run();
  lock.unlock();
  absl::StatusOr<LoadedRun> loaded = LoadSaved(*next);
  lock.lock();

  // Meanwhile it may have been deleted, stopped or resumed.
  absl::StatusOr<v1::RunRecord> record = runs_.Find(run);
  if (absl::IsNotFound(record.status())) return true;
  KGP_RETURN_IF_ERROR(record.status());
  if (record->SerializeAsString() != next->SerializeAsString()) return true;
  if (!loaded.ok()) {
    RunChange change{*std::move(record)};
    Append(FailureOf(run, loaded.status()), change);
    KGP_RETURN_IF_ERROR(Write(change));
    return true;
  }
  Log(LogLevel::kInfo, "run_started", "run {run} started from generation {generation}",
      {{"run", run}, {"generation", record->info().generation()}});
  coordinator_.Activate(*std::move(loaded));
  return true;
}

void RunKeeper::Forget(const std::string& run) {
  coordinator_.Drop(run);
  unsaved_.erase(run);
}

absl::Status RunKeeper::Write(const RunChange& change) {
  const Time start = std::chrono::steady_clock::now();
  absl::Status status = runs_.Write(change);
  // A rebuild mends SQLite's own bookkeeping, and hashes guard all that it copies.
  if (absl::IsDataLoss(status) && !std::exchange(has_rebuilt_, true) &&
      database_.ExecuteScript("VACUUM").ok())
    status = runs_.Write(change);
  const Time end = std::chrono::steady_clock::now();
  if (metrics_ != nullptr) {
    status.ok() ? metrics_->NoteSaved(change, end - start, end) : metrics_->NoteNotSaved();
  }
  KGP_RETURN_IF_ERROR(status);
  saved_.Ring();
  return absl::OkStatus();
}

absl::Status RunKeeper::Save() {
  const std::scoped_lock lock(mutex_);
  absl::Status status;
  for (const std::string& run : coordinator_.ActiveRuns()) status.Update(SaveRun(run));
  for (const std::string& run : coordinator_.StarvedRuns()) {
    if (unsaved_.contains(run)) continue;
    coordinator_.Park(run);
    Log(LogLevel::kWarning, "run_parked",
        "run {run} gives up its active place until a worker has room for it", {{"run", run}});
    queue_moved_.Ring();
  }
  if (coordinator_.Unpark()) queue_moved_.Ring();
  return status;
}

absl::Status RunKeeper::SaveRun(const std::string& run) {
  auto refused = unsaved_.extract(run);
  const bool was_paused = !refused.empty();
  absl::Status status = was_paused ? SaveChange(std::move(refused.mapped())) : absl::OkStatus();
  if (status.ok()) {
    if (std::optional<RunChange> change = coordinator_.TakeChange(run)) {
      status = SaveChange(*std::move(change));
    }
  }
  const bool is_paused = !status.ok();
  if (is_paused == was_paused) return status;
  if (status.ok()) {
    coordinator_.Pause(run, "");
    Log(LogLevel::kInfo, "run_saved_again", "run {run} can be saved again", {{"run", run}});
  } else {
    coordinator_.Pause(run, "the server to be able to save it: " + MessageOf(status));
    Log(LogLevel::kError, "run_not_saved", "run {run} is paused until it can be saved: {cause}",
        {{"run", run}, {"cause", MessageOf(status)}});
  }
  return status;
}

absl::Status RunKeeper::SaveChange(RunChange change) {
  const std::string run = change.record.info().run();
  if (HasEnded(change.record.info())) change.record.set_ended_at(std::time(nullptr));
  absl::Status status = Write(change);
  if (!status.ok()) {
    unsaved_[run] = std::move(change);
  } else if (HasEnded(change.record.info())) {
    coordinator_.Drop(run);
    queue_moved_.Ring();
  }
  return status;
}

}  // namespace kgp
