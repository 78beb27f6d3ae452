#include "server/service/life_cycle.h"

#include <algorithm>
#include <utility>

#include "common/base/hash.h"
#include "common/base/logging.h"
#include "common/base/text.h"
#include "common/spec/spec.h"
#include "common/spec/spec_rules.h"
#include "common/spec/stored_spec.h"

namespace kgp {

absl::Status CheckLabel(std::string_view what, const std::string& label) {
  if (label.size() > kMaxLabelBytes) {
    return BadInput("{} is over the limit of {} bytes", what, kMaxLabelBytes);
  }
  if (Printable(label) != label) return BadInput("{} has a control character", what);
  return absl::OkStatus();
}

std::string RequestHash(const v1::SubmitRequest& request) {
  return ContentHash(request.spec().SerializeAsString() + request.dataset().SerializeAsString());
}

RunChange NewRun(const v1::SubmitRequest& request, const v1::RunSpec& spec, size_t rows) {
  RunChange change;
  change.record.set_request_id(request.request_id());
  change.record.set_request_hash(RequestHash(request));
  v1::RunInfo& info = *change.record.mutable_info();
  info.set_name(request.name());
  info.set_owner(request.owner());
  info.set_state(v1::RUN_STATE_QUEUED);
  info.set_preset(spec.preset());
  info.set_target(request.dataset().schema().target().name());
  info.set_rows(static_cast<uint32_t>(rows));
  info.set_features(request.dataset().schema().features_size());
  info.set_generations(Searches(spec) ? spec.generations() : 0);
  v1::Submission& submission = change.submission.emplace();
  *submission.mutable_spec() = spec;
  *submission.mutable_dataset() = request.dataset();
  return change;
}

absl::StatusOr<RunChange> Resumed(v1::RunRecord record, v1::Submission submission,
                                  const v1::ResumeRequest& request) {
  v1::RunInfo& info = *record.mutable_info();
  v1::RunSpec& spec = *submission.mutable_spec();
  UpgradeSpec(spec);
  const bool has_finished = info.state() == v1::RUN_STATE_FINISHED;
  const bool has_stalled = info.stop_reason() == v1::STOP_REASON_STALLED;
  const bool was_stopped = info.stop_reason() == v1::STOP_REASON_STOPPED;
  if (!Searches(spec) && ((has_finished && !was_stopped) || request.more_generations() > 0)) {
    return BadInput("run {} fits a {}, and has no search to go on with", info.run(),
                    spec.measure().empty() ? "fixed measure" : "written program");
  }
  if (request.has_time_limit()) {
    spec.set_time_limit(request.time_limit());
    KGP_RETURN_IF_ERROR(CheckSpec(spec));
  }
  if (request.more_generations() > 0) {
    const uint64_t last = uint64_t{info.generation()} + request.more_generations();
    spec.set_generations(static_cast<uint32_t>(std::min<uint64_t>(last, UINT32_MAX)));
    // It would stall again at once. The spec says so, in order that it still replays the run.
    if (has_stalled) spec.mutable_tuning()->set_stall(spec.generations());
    KGP_RETURN_IF_ERROR(CheckSpec(spec));
    info.set_generations(spec.generations());
  } else if (has_finished && (has_stalled || info.stop_reason() == v1::STOP_REASON_COMPLETED)) {
    return BadInput("run {} {} after {}. Pass --more-generations to go further", info.run(),
                    has_stalled ? "stalled" : "was complete",
                    Counted(info.generation(), "generation"));
  }
  info.set_state(v1::RUN_STATE_QUEUED);
  info.clear_stop_reason();
  info.clear_failure();
  record.clear_search_seconds();
  record.clear_stages();
  record.set_resume_id(request.request_id());
  record.set_events_at_resume(record.events());
  return RunChange{std::move(record), std::move(submission)};
}

v1::RunEvent FailureOf(const std::string& run, const absl::Status& cause) {
  v1::RunEvent event;
  event.mutable_failure()->set_cause(MessageOf(cause));
  Log(LogLevel::kWarning, "run_failed", "run {run} failed: {cause}",
      {{"run", run}, {"cause", MessageOf(cause)}});
  return event;
}

void Append(v1::RunEvent event, RunChange& change) {
  v1::RunInfo& info = *change.record.mutable_info();
  if (event.has_started()) {
    info.set_state(v1::RUN_STATE_SEARCHING);
  } else if (event.has_generation()) {
    info.set_generation(event.generation().generation());
  } else if (event.has_finishing()) {
    info.set_state(v1::RUN_STATE_FINISHING);
    info.set_stop_reason(event.finishing().stop_reason());
  } else if (event.has_result()) {
    info.set_state(v1::RUN_STATE_FINISHED);
  } else {
    info.set_state(v1::RUN_STATE_FAILED);
    info.set_failure(event.failure().cause());
  }
  if (HasEnded(info)) {
    change.record.clear_stages();
    change.stages.clear();
  }
  change.record.set_events(change.record.events() + 1);
  change.events.push_back(std::move(event));
}

}  // namespace kgp
