#include "server/service/coordinator.h"

#include <algorithm>
#include <utility>

#include "common/base/logging.h"
#include "server/monitor/run_metrics.h"

namespace kgp {
namespace {

// Beyond a lease, for workers to come back after their restart or the server's.
constexpr std::chrono::seconds kTimeToReturn(5);
// Parking loses the stages that are under way, so a larger worker gets this long to start.
constexpr std::chrono::seconds kTimeToPark(3);

std::string NumericsOf(const v1::WorkerInfo& worker) {
  return fmt::format("{} with BLAS for {} ({})", worker.instruction_set(), worker.blas_core(),
                     worker.libraries());
}

}  // namespace

Coordinator::ActiveRun::ActiveRun(LoadedRun loaded, TaskQueue& queue, BackgroundTasks& background)
    : run(loaded.record, std::move(loaded.training), queue, background),
      earlier_seconds(loaded.record.search_seconds()) {}

double Coordinator::ActiveRun::SecondsSpent(Time now) const {
  return earlier_seconds + std::chrono::duration<double>(now - first_lease.value_or(now)).count();
}

void Coordinator::ActiveRun::StopClock(Time now) {
  earlier_seconds = SecondsSpent(now);
  first_lease.reset();
}

Coordinator::Coordinator(Duration lease_time, Clock clock)
    : lease_time_(lease_time),
      clock_(std::move(clock)),
      registry_(lease_time),
      queue_(lease_time) {}

Coordinator::ActiveRun* Coordinator::Find(const std::string& run) {
  const auto found = runs_.find(run);
  return found == runs_.end() ? nullptr : &found->second;
}

void Coordinator::Notify() {
  for (IdleStream& stream : idle_) {
    if (stream.task) continue;
    if (!queue_.HasOffers()) break;
    stream.task = Lease(stream.worker);
    if (stream.task) stream.is_served.notify_one();
  }
  if (background_.has_waiting()) background_task_added_.notify_one();
  run_changed_.notify_all();
}

void Coordinator::Activate(LoadedRun&& loaded) {
  const std::scoped_lock lock(mutex_);
  const std::string run = loaded.record.info().run();
  const std::string worker_class = loaded.record.worker_class();
  runs_.try_emplace(run, std::move(loaded), queue_, background_);
  SetClass(run, worker_class);
  Notify();
}

void Coordinator::Drop(const std::string& run) {
  const std::scoped_lock lock(mutex_);
  queue_.Pause(run, false);
  queue_.KeepToClass(run, "");
  runs_.erase(run);
  parked_.erase(run);
}

std::vector<std::string> Coordinator::StarvedRuns() {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> runs;
  for (const auto& [id, active] : runs_) {
    if (active.starved_since && clock_() - *active.starved_since >= kTimeToPark) runs.push_back(id);
  }
  return runs;
}

void Coordinator::Park(const std::string& run) {
  const std::scoped_lock lock(mutex_);
  const ActiveRun* active = Find(run);
  if (active == nullptr) return;
  parked_[run] = {queue_.LeastMemoryNeeded(run), active->worker_class};
  queue_.KeepToClass(run, "");
  runs_.erase(run);
}

bool Coordinator::IsParked(const std::string& run) {
  const std::scoped_lock lock(mutex_);
  return parked_.contains(run);
}

// One whose class has gone must be active to move to another.
bool Coordinator::Unpark() {
  const std::scoped_lock lock(mutex_);
  const Time now = clock_();
  return std::erase_if(parked_, [&](const auto& entry) {
           const auto& [task_bytes, own_class] = entry.second;
           return registry_.MostRoom(registry_.HasClass(own_class, now) ? own_class : "", now) >=
                  task_bytes;
         }) > 0;
}

std::vector<std::string> Coordinator::ActiveRuns() {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> runs;
  runs.reserve(runs_.size());
  for (const auto& [id, active] : runs_) runs.push_back(id);
  return runs;
}

void Coordinator::Stop(const std::string& run) {
  const std::scoped_lock lock(mutex_);
  if (ActiveRun* active = Find(run)) active->run.Stop();
  Notify();
}

std::optional<RunChange> Coordinator::TakeChange(const std::string& run) {
  std::unique_lock lock(mutex_);
  ActiveRun* active = Find(run);
  if (active == nullptr || !active->run.has_change()) return std::nullopt;
  auto [change, snapshot] = active->run.TakeChange();
  change.record.set_worker_class(active->worker_class);
  change.record.set_search_seconds(active->SecondsSpent(clock_()));
  lock.unlock();
  if (snapshot) change.checkpoint = std::move(*snapshot).ToCheckpoint();
  return std::move(change);
}

void Coordinator::Pause(const std::string& run, const std::string& reason) {
  const std::scoped_lock lock(mutex_);
  ActiveRun* active = Find(run);
  if (active == nullptr) return;
  active->pause_reason = reason;
  active->StopClock(clock_());
  queue_.Pause(run, !reason.empty());
  Notify();
}

std::optional<v1::RunProgress> Coordinator::ProgressOf(const std::string& run) {
  const std::scoped_lock lock(mutex_);
  const ActiveRun* active = Find(run);
  return active == nullptr ? std::nullopt : std::optional(active->run.progress());
}

std::optional<std::string> Coordinator::WaitingFor(const std::string& run) {
  const std::scoped_lock lock(mutex_);
  if (const auto parked = parked_.find(run); parked != parked_.end())
    return registry_.Lack(parked->second.task_bytes, parked->second.worker_class, clock_());
  const ActiveRun* active = Find(run);
  if (active == nullptr) return std::nullopt;
  if (!active->pause_reason.empty() || active->run.has_ended()) return active->pause_reason;
  return registry_.Lack(queue_.LeastMemoryNeeded(run), active->worker_class, clock_());
}

void Coordinator::AwaitChange(Duration patience) {
  std::unique_lock lock(mutex_);
  run_changed_.wait_for(lock, patience, [this] {
    return is_closed_ || std::ranges::any_of(runs_, [](const auto& entry) {
             return entry.second.run.has_change() && entry.second.pause_reason.empty();
           });
  });
}

bool Coordinator::DoBackgroundTask() {
  std::unique_lock lock(mutex_);
  const std::optional<BackgroundTasks::BackgroundTask> task = background_.Take();
  if (!task) return false;
  if (background_.has_waiting()) background_task_added_.notify_one();
  lock.unlock();
  task->work();
  lock.lock();
  background_.Finish(task->id);
  Notify();
  return true;
}

void Coordinator::AwaitBackgroundTask(Duration patience) {
  std::unique_lock lock(mutex_);
  background_task_added_.wait_for(lock, patience,
                                  [this] { return is_closed_ || background_.has_waiting(); });
}

void Coordinator::SetClass(const std::string& run, const std::string& worker_class) {
  runs_.at(run).worker_class = worker_class;
  queue_.KeepToClass(run, worker_class);
}

void Coordinator::MoveIfStranded(const std::string& run, Time now) {
  ActiveRun& active = runs_.at(run);
  const bool is_stranded = !active.worker_class.empty() && !active.run.has_ended() &&
                           !registry_.HasClass(active.worker_class, now);
  const std::string other =
      is_stranded ? registry_.LargestClass(queue_.LeastMemoryNeeded(run), now) : "";
  if (other.empty()) {
    active.stranded_since.reset();
    return;
  }
  const Time since = active.stranded_since.emplace(active.stranded_since.value_or(now));
  if (now - since < lease_time_ + kTimeToReturn) return;
  Log(LogLevel::kWarning, "run_moved",
      "run {run} has no worker left on {from}, and moves to those on {to}",
      {{"run", run}, {"from", active.worker_class}, {"to", other}});
  SetClass(run, other);
  Notify();
}

void Coordinator::Tick() {
  const std::scoped_lock lock(mutex_);
  const Time now = clock_();
  for (const std::string& worker : queue_.Review(now)) {
    metrics_.CountExpiry();
    Log(LogLevel::kWarning, "lease_expired",
        "worker \"{worker}\" did not renew a lease, so its task goes to another",
        {{"worker", worker}});
  }
  for (auto& [id, active] : runs_) {
    MoveIfStranded(id, now);
    const size_t needed = queue_.LeastMemoryNeeded(id);
    const size_t room = registry_.MostRoom(active.worker_class, now);
    if (room == 0 || room < needed) active.StopClock(now);
    active.starved_since = room > 0 && room < needed
                               ? std::optional(active.starved_since.value_or(now))
                               : std::nullopt;
    active.run.Tick(active.SecondsSpent(now));
  }
  if (background_.has_waiting()) background_task_added_.notify_one();
}

uint64_t Coordinator::Join(const v1::WorkerHello& hello, const std::string& peer) {
  v1::WorkerInfo info;
  info.set_name(hello.name());
  info.set_peer(peer);
  info.set_memory_bytes(hello.memory_bytes());
  info.set_instruction_set(hello.instruction_set());
  info.set_blas_core(hello.blas_core());
  info.set_libraries(hello.libraries());
  const WorkerProfile profile{
      .id = hello.worker(),
      .name = hello.name(),
      .memory_bytes = hello.memory_bytes() != 0 ? hello.memory_bytes() : SIZE_MAX,

      .overcommits = hello.overcommits(),
      .worker_class = NumericsOf(info),
      .host = hello.host(),
      .host_memory_bytes = hello.host_memory_bytes()};

  const std::scoped_lock lock(mutex_);
  if (registry_.AddStream(profile, info, clock_()).info.threads() == 1) {
    Log(LogLevel::kInfo, "worker_joined", "worker \"{worker}\" joined from {peer}, on {numerics}",
        {{"worker", hello.name()}, {"peer", peer}, {"numerics", NumericsOf(info)}});
  }
  return profile.id;
}

void Coordinator::Disconnect(uint64_t worker, std::optional<uint64_t> task_id) {
  const std::scoped_lock lock(mutex_);
  const WorkerRegistry::Member& member = *registry_.Find(worker);
  const std::string name = member.info.name();
  // A stream that the server's own exit cuts says nothing about its task.
  if (task_id && !member.is_leaving && !is_closed_) {
    Log(LogLevel::kWarning, "task_lost", "worker \"{worker}\" dropped a task", {{"worker", name}});
    metrics_.CountLoss();
    queue_.Lose(*task_id);
    Notify();
  }
  if (registry_.RemoveStream(worker)) {
    Log(LogLevel::kInfo, "worker_left", "worker \"{worker}\" left", {{"worker", name}});
  }
}

std::optional<v1::Task> Coordinator::Lease(uint64_t worker) {
  WorkerRegistry::Member& member = *registry_.Find(worker);
  const Time now = clock_();
  if (is_closed_ || !registry_.CanWork(member, now)) return std::nullopt;
  for (const auto& [id, active] : runs_) {
    if (active.worker_class.empty())
      SetClass(id, registry_.LargestClass(queue_.LeastMemoryNeeded(id), now));
  }
  std::optional<v1::Task> task = queue_.Lease(member.profile, now);
  if (!task) return task;
  for (const std::string& address : task->inputs()) member.AssumeCached(address);
  ActiveRun& active = runs_.at(queue_.RunOf(task->id()));
  if (!active.first_lease) active.first_lease = now;
  return task;
}

std::optional<v1::Task> Coordinator::AwaitTask(uint64_t worker, Duration patience) {
  std::unique_lock lock(mutex_);
  std::optional<v1::Task> task = Lease(worker);
  if (task || patience == Duration::zero()) return task;
  const auto stream = idle_.emplace(idle_.end());
  stream->worker = worker;
  stream->is_served.wait_for(lock, patience, [&] { return is_closed_ || stream->task; });
  task = std::move(stream->task);
  idle_.erase(stream);
  return task;
}

void Coordinator::Release(uint64_t task_id) {
  const std::scoped_lock lock(mutex_);
  queue_.Release(task_id);
  Notify();
}

void Coordinator::Complete(uint64_t worker, const v1::WorkRequest& answer) {
  const std::scoped_lock lock(mutex_);
  WorkerRegistry::Member& member = *registry_.Find(worker);
  member.last_heard = clock_();
  member.info.set_tasks_done(member.info.tasks_done() + 1);
  for (const std::string& shard : answer.dropped_shards())
    member.profile.cached_shards.erase(shard);
  if (const auto lease = queue_.FindLease(answer.result().id())) {
    metrics_.CountAnswer(lease->first, member.last_heard - lease->second);
  }
  if (queue_.Complete(answer.result(), member.profile.worker_class, member.last_heard)) Notify();
}

v1::RenewResponse Coordinator::Renew(const v1::RenewRequest& request) {
  v1::RenewResponse response;
  response.set_lease_seconds(std::chrono::duration<double>(lease_time_).count());
  const std::scoped_lock lock(mutex_);
  WorkerRegistry::Member* member = registry_.Find(request.worker());
  if (member == nullptr) return response;
  member->last_heard = clock_();
  for (const uint64_t task_id : request.tasks()) {
    queue_.Renew(request.worker(), task_id, member->last_heard);
  }
  for (const uint64_t task_id : queue_.UnwantedOf(request.worker()))
    response.add_unwanted_tasks(task_id);
  if (member->profile.host != 0)
    response.set_host_workers(registry_.CountOnHost(member->profile.host));
  return response;
}

void Coordinator::Leave(uint64_t worker) {
  const std::scoped_lock lock(mutex_);
  WorkerRegistry::Member* member = registry_.Find(worker);
  if (member == nullptr) return;
  member->is_leaving = true;
  const std::vector<uint64_t> held = queue_.HeldBy(worker);
  for (const uint64_t task_id : held) queue_.Release(task_id);
  Log(LogLevel::kInfo, "worker_leaving", "worker \"{worker}\" handed back its tasks: {tasks}",
      {{"worker", member->info.name()}, {"tasks", held.size()}});
  Notify();
}

// A shard may have to be made again, which is not done under the lock.
std::shared_ptr<const std::string> Coordinator::FindShard(const std::string& address) {
  std::vector<std::shared_ptr<const BlobStore>> stores;
  std::unique_lock lock(mutex_);
  stores.reserve(runs_.size());
  for (const auto& [id, active] : runs_) stores.push_back(active.run.blobs());
  lock.unlock();
  for (const std::shared_ptr<const BlobStore>& store : stores) {
    if (std::shared_ptr<const std::string> shard = store->Find(address)) return shard;
  }
  return nullptr;
}

std::vector<v1::WorkerInfo> Coordinator::Workers() {
  const std::scoped_lock lock(mutex_);
  std::vector<v1::WorkerInfo> workers;
  for (const auto& [id, member] : registry_.members()) {
    v1::WorkerInfo& info = workers.emplace_back(member.info);
    info.set_tasks(static_cast<uint32_t>(queue_.HeldBy(id).size()));
    info.set_cached_shards(static_cast<uint32_t>(member.profile.cached_shards.size()));
    info.set_is_silent(registry_.IsSilent(member, clock_()));
  }
  std::ranges::sort(workers, {}, &v1::WorkerInfo::name);
  return workers;
}

void Coordinator::WriteMetrics(MetricsPage& page) {
  const std::scoped_lock lock(mutex_);
  metrics_.Write(queue_, registry_, clock_(), page);
  for (const auto& [id, active] : runs_) WriteProgress(id, active.run.progress(), page);
}

void Coordinator::Close() {
  const std::scoped_lock lock(mutex_);
  is_closed_ = true;
  for (IdleStream& stream : idle_) stream.is_served.notify_one();
  background_task_added_.notify_all();
  run_changed_.notify_all();
}

bool Coordinator::is_closed() {
  const std::scoped_lock lock(mutex_);
  return is_closed_;
}

}  // namespace kgp
