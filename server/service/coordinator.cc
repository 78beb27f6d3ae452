#include "server/service/coordinator.h"

#include <algorithm>
#include <chrono>
#include <random>
#include <utility>

#include "common/base/logging.h"
#include "common/base/text.h"

namespace kgp {
namespace {

constexpr std::chrono::milliseconds kLongestWait(250);

}  // namespace

absl::StatusOr<Run*> Coordinator::Find(const std::string& run_id) {
  const auto found = runs_.find(run_id);
  if (found == runs_.end()) {
    return Error(absl::StatusCode::kNotFound, "the server has no run {}", Quoted(run_id));
  }
  return &found->second;
}

void Coordinator::StartClock(const std::string& run_id) {
  const std::chrono::duration<double> limit(runs_.at(run_id).time_limit());
  if (limit.count() > 0)
    deadlines_.try_emplace(run_id, Clock::now() + std::chrono::ceil<Clock::duration>(limit));
}

void Coordinator::StopOverdueRuns() {
  for (auto next = deadlines_.begin(); next != deadlines_.end();) {
    const auto deadline = next++;
    if (Clock::now() < deadline->second) continue;
    runs_.at(deadline->first).Stop(v1::STOP_REASON_TIME_LIMIT);
    deadlines_.erase(deadline);
    changed_.notify_all();
  }
}

std::string Coordinator::Start(const v1::RunSpec& spec, RunData&& data) {
  const std::scoped_lock lock(mutex_);
  std::string id;
  while (id.empty() || runs_.contains(id)) id = fmt::format("{:08x}", std::random_device()());
  Log(LogLevel::kInfo, "run {} started on {}", id, Counted(data.training.count(), "row"));
  runs_.try_emplace(id, id, spec, std::move(data), queue_);
  changed_.notify_all();
  return id;
}

absl::Status Coordinator::Stop(const std::string& run_id) {
  const std::scoped_lock lock(mutex_);
  KGP_ASSIGN_OR_RETURN(Run * run, Find(run_id));
  run->Stop();
  changed_.notify_all();
  return absl::OkStatus();
}

absl::StatusOr<Coordinator::News> Coordinator::AwaitEvents(const std::string& run_id,
                                                           size_t first_event) {
  std::unique_lock lock(mutex_);
  StopOverdueRuns();
  KGP_ASSIGN_OR_RETURN(const Run* run, Find(run_id));
  const std::vector<v1::RunEvent>& events = run->events();
  changed_.wait_for(lock, kLongestWait,
                    [&] { return closed_ || run->has_ended() || events.size() > first_event; });
  const auto fresh = std::span(events).subspan(std::min(first_event, events.size()));
  return News{{fresh.begin(), fresh.end()}, run->has_ended()};
}

absl::StatusOr<std::shared_ptr<const std::string>> Coordinator::Model(const std::string& run_id) {
  const std::scoped_lock lock(mutex_);
  KGP_ASSIGN_OR_RETURN(const Run* run, Find(run_id));
  if (run->model()) return run->model();
  return Error(absl::StatusCode::kFailedPrecondition, "run {} has no model, because it {}", run_id,
               run->has_ended() ? "failed" : "has not finished");
}

std::optional<v1::Task> Coordinator::AwaitTask() {
  std::unique_lock lock(mutex_);
  StopOverdueRuns();
  std::optional<v1::Task> task;
  changed_.wait_for(lock, kLongestWait, [&] {
    if (!closed_) task = queue_.Lease();
    return closed_ || task.has_value();
  });
  if (task) StartClock(queue_.RunOf(task->id()));
  return task;
}

void Coordinator::Complete(const v1::TaskResult& result, const std::string& instruction_set) {
  const std::scoped_lock lock(mutex_);
  StopOverdueRuns();
  if (queue_.Complete(result, instruction_set)) changed_.notify_all();
}

void Coordinator::Release(uint64_t task_id) {
  const std::scoped_lock lock(mutex_);
  queue_.Release(task_id);
  changed_.notify_all();
}

void Coordinator::Close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

}  // namespace kgp
