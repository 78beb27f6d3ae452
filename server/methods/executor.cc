#include "server/methods/executor.h"

#include <algorithm>
#include <utility>

#include <absl/cleanup/cleanup.h>

#include "common/base/version.h"
#include "server/methods/stages.h"

namespace kgp {

Executor::Executor(SavedProgress saved)
    : saved_(std::move(saved)),
      worker_classes_(saved_.checkpoint.instruction_sets().begin(),
                      saved_.checkpoint.instruction_sets().end()),
      kgp_versions_(saved_.checkpoint.kgp_versions().begin(),
                    saved_.checkpoint.kgp_versions().end()) {
  if (saved_.stop_reason != v1::STOP_REASON_UNSPECIFIED) stop_ = saved_.stop_reason;
  kgp_versions_.insert(Version());
}

Async<> Executor::Answer(uint64_t id) {
  Event answered;
  awaited_[id] = &answered;
  const auto withdraw = [this, id] {
    if (awaited_.erase(id) > 0) requests_.withdrawn.push_back(id);
  };
  const absl::Cleanup on_cancel(withdraw);
  co_await answered;
  co_return {};
}

Async<> Executor::Map(std::shared_ptr<Job> job, double seconds) {
  size_t most_bytes = 0;
  for (size_t group = 0; group < job->group_count(); ++group) {
    size_t bytes = 0;
    for (const std::string& address : job->InputsOf(group)) bytes += blobs_.SizeOf(address);
    most_bytes = std::max(most_bytes, bytes);
  }
  requests_.jobs.push_back({++last_id_, std::move(job), most_bytes, seconds});
  return Answer(last_id_);
}

Async<> Executor::Compute(std::function<void()> work) {
  requests_.computations.push_back({++last_id_, std::move(work)});
  return Answer(last_id_);
}

Async<> Executor::NextStep() {
  watchers_.push_back(++last_id_);
  return Answer(last_id_);
}

Async<> Executor::Fail(const absl::Status& cause) {
  progress().events.emplace_back().mutable_failure()->set_cause(MessageOf(cause));
  return Answer(++last_id_);
}

void Executor::Deliver(const Replies& replies) {
  worker_classes_.insert(replies.worker_classes.begin(), replies.worker_classes.end());
  if (replies.is_stopped) stop_ = v1::STOP_REASON_STOPPED;
  time_left_ = replies.time_left.value_or(time_left_);
  std::vector<uint64_t> ids = replies.done;
  std::ranges::copy(std::exchange(watchers_, {}), std::back_inserter(ids));
  for (const uint64_t id : ids) {
    if (const auto awaited = awaited_.extract(id)) awaited.mapped()->Set();
  }
}

Async<Candidates> Executor::Stage(const std::string& name,
                                  const std::function<Async<Candidates>()>& find) {
  for (const v1::Stage& stage : saved_.stages) {
    if (stage.name() == name && stage.kgp_version() == Version()) return Restore(stage);
  }
  return Save(name, find());
}

Async<Candidates> Executor::Save(std::string name, Async<Candidates> finding) {
  Candidates found = co_await finding;
  v1::Stage& stage = progress().stages.emplace_back(StageToProto(name, found));
  stage.mutable_worker_classes()->Add(worker_classes_.begin(), worker_classes_.end());
  co_return found;
}

Async<Candidates> Executor::Restore(const v1::Stage& stage) {
  worker_classes_.insert(stage.worker_classes().begin(), stage.worker_classes().end());
  absl::StatusOr<Candidates> found = StageFromProto(stage);
  if (!found.ok()) co_await Fail(At("a saved stage is damaged", found.status()));
  co_return *std::move(found);
}

}  // namespace kgp
