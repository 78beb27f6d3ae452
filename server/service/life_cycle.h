// How a run's record changes: queued, searching, finishing, then finished or failed, and perhaps
// queued again.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "kgp/v1/run_service.pb.h"
#include "server/store/run_store.h"

namespace kgp {

inline constexpr size_t kMaxLabelBytes = 300;

// For a peer's names and ids, which are kept and shown.
absl::Status CheckLabel(std::string_view what, const std::string& label);

// Tells a repeated request from another that reuses its id.
std::string RequestHash(const v1::SubmitRequest& request);

// A queued run, which has no id or time yet. The spec is resolved.
RunChange NewRun(const v1::SubmitRequest& request, const v1::RunSpec& spec, size_t rows);

// Queues a run whose search is over, or says why it cannot go on.
absl::StatusOr<RunChange> Resumed(v1::RunRecord record, v1::Submission submission,
                                  const v1::ResumeRequest& request);

// Also logs it.
v1::RunEvent FailureOf(const std::string& run, const absl::Status& cause);

// Adds an event to a change, and brings its record up to date.
void Append(v1::RunEvent event, RunChange& change);

}  // namespace kgp
