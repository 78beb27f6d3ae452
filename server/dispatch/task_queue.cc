#include "server/dispatch/task_queue.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "common/base/text.h"

namespace kgp {
namespace {

// For the evaluator's tiles, the task and its result.
constexpr size_t kBaseTaskBytes = size_t{8} << 20;
// A shard is held as bytes, as a message and as rows while it loads, and tasks copy parts of it.
constexpr size_t kShardCopies = 4;

// A task is slow once it has taken this many times its run's mean for its kind, and this long.
constexpr int kSlowFactor = 4;
constexpr std::chrono::seconds kLeastSlowTime(1);
// With no mean to go by, it is slow after this many leases.
constexpr int kSlowLeases = 3;

// A worker's error ends up in a gRPC status and in every list of runs.
constexpr size_t kMaxErrorBytes = 1000;

}  // namespace

void TaskQueue::Add(const std::string& run, std::shared_ptr<Job> job, OnDone on_done,
                    size_t input_bytes, double work) {
  if (!shares_.contains(run)) {
    // A newcomer starts level with the others, and has no claim on the time before it came.
    const auto least =
        std::ranges::min_element(shares_, {}, [](const auto& other) { return other.second.used; });
    const Duration used = shares_.empty() ? Duration() : least->second.used;
    shares_[run] = {.run = run, .used = used};
  }
  Share& share = shares_[run];
  const size_t task_bytes = kBaseTaskBytes + (kShardCopies * input_bytes) + job->MatrixBytes();
  const Job& added = *job;
  share.entries.push_back({&share, std::move(job), std::move(on_done), task_bytes,
                           work / static_cast<double>(added.task_count()), Backlog(added)});
}

void TaskQueue::Cancel(const std::string& run) {
  for (auto& [id, lease] : leases_) {
    if (lease.entry != nullptr && lease.entry->share->run == run) lease.entry = nullptr;
  }
  shares_.erase(run);
}

void TaskQueue::Withdraw(const std::string& run, const Job& job) {
  for (Entry& entry : shares_.at(run).entries) {
    if (entry.job.get() == &job) return Remove(entry);
  }
}

void TaskQueue::Pause(const std::string& run, bool is_paused) {
  if (is_paused) {
    paused_.insert(run);
  } else {
    paused_.erase(run);
  }
}

void TaskQueue::KeepToClass(const std::string& run, const std::string& worker_class) {
  classes_.erase(run);
  if (!worker_class.empty()) classes_[run] = worker_class;
}

std::vector<uint64_t> TaskQueue::HeldBy(uint64_t worker) const {
  const auto held = leases_by_worker_.find(worker);
  if (held == leases_by_worker_.end()) return {};
  return {held->second.begin(), held->second.end()};
}

std::vector<uint64_t> TaskQueue::UnwantedOf(uint64_t worker) const {
  std::vector<uint64_t> ids = HeldBy(worker);
  std::erase_if(ids, [this](uint64_t id) { return leases_.at(id).entry != nullptr; });
  return ids;
}

double TaskQueue::WorkDone(const std::string& run) const {
  const auto share = shares_.find(run);
  return share == shares_.end() ? 0 : share->second.work_done;
}

size_t TaskQueue::LeastMemoryNeeded(const std::string& run) const {
  const auto share = shares_.find(run);
  if (share == shares_.end() || share->second.entries.empty()) return 0;
  return std::ranges::min_element(share->second.entries, {}, &Entry::task_bytes)->task_bytes;
}

size_t TaskQueue::CountWaiting() const {
  size_t count = 0;
  for (const auto& [run, share] : shares_) {
    if (paused_.contains(run)) continue;
    for (const Entry& entry : share.entries) count += entry.backlog.size() + entry.orphans.size();
  }
  return count;
}

bool TaskQueue::HasOffers() const {
  const auto is_on_offer = [](const Entry& entry) {
    return !entry.backlog.empty() || !entry.orphans.empty() || !entry.stragglers.empty();
  };
  return std::ranges::any_of(shares_, [&](const auto& share) {
    return !paused_.contains(share.first) && std::ranges::any_of(share.second.entries, is_on_offer);
  });
}

size_t TaskQueue::CountLeased() const {
  return std::ranges::count(leases_, false,
                            [](const auto& lease) { return lease.second.has_expired; });
}

std::optional<std::pair<v1::Task::KindCase, Time>> TaskQueue::FindLease(uint64_t task_id) const {
  const auto lease = leases_.find(task_id);
  if (lease == leases_.end()) return std::nullopt;
  return std::pair(lease->second.kind, lease->second.start);
}

bool TaskQueue::Load::Has(const Entry& entry, size_t index) const {
  return std::ranges::any_of(leases, [&](const LeaseRecord* lease) {
    return lease->entry == &entry && lease->index == index;
  });
}

TaskQueue::Load TaskQueue::LoadOf(const WorkerProfile& worker) const {
  Load load;
  for (const uint64_t task_id : HeldBy(worker.id)) {
    const LeaseRecord& lease = leases_.at(task_id);
    load.leases.push_back(&lease);
    load.bytes += lease.bytes;
    load.largest_bytes = std::max(load.largest_bytes, lease.bytes);
    load.is_alone |= lease.is_alone;
  }
  if (worker.host == 0) return load;
  for (const auto& [id, lease] : leases_) {
    // A frozen worker must not hold up its host for ever.
    if (lease.host != worker.host || lease.worker == worker.id || lease.has_expired) continue;
    load.neighbours_bytes += lease.bytes;
    load.neighbours_largest_bytes = std::max(load.neighbours_largest_bytes, lease.bytes);
  }
  return load;
}

std::vector<TaskQueue::Share*> TaskQueue::SharesInTurn() {
  std::vector<Share*> order;
  for (auto& [run, share] : shares_) {
    if (!paused_.contains(run)) order.push_back(&share);
  }
  if (order.size() < 2) return order;
  std::map<const Share*, size_t> out;
  for (const auto& [id, lease] : leases_) {
    if (lease.entry != nullptr && !lease.has_expired) ++out[lease.entry->share];
  }
  std::ranges::stable_sort(order, {}, [&out](const Share* share) {
    return std::tuple(out[share], share->used, share->last_task_id);
  });
  return order;
}

std::optional<TaskQueue::Offer> TaskQueue::OfferOf(Share& share, const WorkerProfile& worker,
                                                   const Load& load) {
  std::optional<Offer> second_copy;
  for (Entry& entry : share.entries) {
    // A task that does not fit yet is worth waiting for, or small ones would keep it out for ever.
    // But if one of its own size is in the way, the end of that one will make the room.
    const bool lacks_room = !load.HasRoom(worker, entry.task_bytes);
    const size_t largest_in_the_way =
        std::max(load.largest_bytes,
                 load.HostHasRoom(worker, entry.task_bytes) ? 0 : load.neighbours_largest_bytes);
    if (entry.task_bytes > worker.LargestTask() ||
        (lacks_room && largest_in_the_way >= entry.task_bytes)) {
      continue;
    }
    const auto is_new_here = [&](size_t index) { return !load.Has(entry, index); };
    if (const auto orphan = std::ranges::find_if(entry.orphans, is_new_here);
        orphan != entry.orphans.end()) {
      return Offer{&entry, *orphan};
    }
    if (!entry.backlog.empty()) return Offer{&entry};
    if (const auto straggler = std::ranges::find_if(entry.stragglers, is_new_here);
        straggler != entry.stragglers.end() && !second_copy && !lacks_room) {
      second_copy = Offer{&entry, *straggler};
    }
  }
  return second_copy;
}

bool TaskQueue::IsSuspect(const Offer& offer) {
  if (!offer.index) return false;
  const auto trouble = offer.entry->troubles.find(*offer.index);
  return trouble != offer.entry->troubles.end() && trouble->second.losses >= kLossesToSuspect;
}

std::optional<v1::Task> TaskQueue::Lease(const WorkerProfile& worker, Time now) {
  const Load load = LoadOf(worker);
  if (load.is_alone) return std::nullopt;
  for (Share* share : SharesInTurn()) {
    const auto wanted = classes_.find(share->run);
    if (wanted != classes_.end() && wanted->second != worker.worker_class) continue;
    const std::optional<Offer> offer = OfferOf(*share, worker, load);
    if (!offer) continue;
    if (!load.HasRoom(worker, offer->entry->task_bytes) ||
        (IsSuspect(*offer) && !load.leases.empty())) {
      return std::nullopt;
    }
    return Issue(*offer, worker, now);
  }
  return std::nullopt;
}

v1::Task TaskQueue::Issue(const Offer& offer, const WorkerProfile& worker, Time now) {
  Entry& entry = *offer.entry;
  const size_t index = offer.index ? *offer.index : entry.backlog.Take(worker);
  entry.orphans.erase(index);
  entry.stragglers.erase(index);
  v1::Task task = entry.job->MakeTask(index);
  task.set_id(entry.share->last_task_id = ++last_task_id_);
  task.set_memory_bytes(entry.task_bytes);
  leases_[task.id()] = {.entry = &entry,
                        .index = index,
                        .kind = task.kind_case(),
                        .worker = worker.id,
                        .host = worker.host,
                        .worker_name = worker.name,
                        .bytes = entry.task_bytes,
                        .is_alone = IsSuspect(offer),
                        .start = now,
                        .deadline = now + lease_time_};
  leases_by_worker_[worker.id].insert(task.id());
  return task;
}

void TaskQueue::Renew(uint64_t worker, uint64_t task_id, Time now) {
  const auto lease = leases_.find(task_id);
  if (lease != leases_.end() && lease->second.worker == worker) {
    lease->second.deadline = now + lease_time_;
  }
}

bool TaskQueue::IsSlow(const LeaseRecord& lease, Time now) const {
  const Pace pace = lease.entry->share->paces[lease.kind];
  const Duration usual =
      pace.tasks == 0 ? kSlowLeases * lease_time_ : kSlowFactor * pace.total / pace.tasks;
  return now - lease.start > std::max<Duration>(usual, kLeastSlowTime);
}

std::vector<std::string> TaskQueue::Review(Time now) {
  std::vector<std::string> defaulters;
  for (auto& [id, lease] : leases_) {
    if (lease.has_expired) continue;
    if (now >= lease.deadline) {
      lease.has_expired = true;
      // A copy has often answered by now, but the worker has frozen all the same.
      if (lease.entry != nullptr) OfferAgain(lease);
      defaulters.push_back(lease.worker_name);
    } else if (lease.entry != nullptr && !lease.is_alone && IsSlow(lease, now) &&
               !std::exchange(lease.entry->troubles[lease.index].was_slow, true)) {
      lease.entry->stragglers.insert(lease.index);
    }
  }
  return defaulters;
}

std::optional<TaskQueue::LeaseRecord> TaskQueue::End(uint64_t task_id) {
  auto ended = leases_.extract(task_id);
  if (!ended) return std::nullopt;
  const auto held = leases_by_worker_.find(ended.mapped().worker);
  held->second.erase(task_id);
  if (held->second.empty()) leases_by_worker_.erase(held);
  if (ended.mapped().entry == nullptr) return std::nullopt;
  return std::move(ended.mapped());
}

void TaskQueue::OfferAgain(const LeaseRecord& lease) {
  Trouble& trouble = lease.entry->troubles[lease.index];
  // A copy that is still out may be the slow one, and may then be doubled again.
  trouble.was_slow = false;
  lease.entry->stragglers.erase(lease.index);
  const bool is_in_hand = std::ranges::any_of(leases_, [&](const auto& other) {
    return other.second.entry == lease.entry && other.second.index == lease.index &&
           !other.second.has_expired;
  });
  if (!is_in_hand) lease.entry->orphans.insert(lease.index);
}

void TaskQueue::Release(uint64_t task_id) {
  if (const std::optional<LeaseRecord> lease = End(task_id)) OfferAgain(*lease);
}

void TaskQueue::Lose(uint64_t task_id) {
  const std::optional<LeaseRecord> lease = End(task_id);
  if (!lease) return;
  Trouble& trouble = lease->entry->troubles[lease->index];
  ++trouble.losses;
  if (!lease->is_alone || ++trouble.losses_alone < kLossesAloneToFail) {
    OfferAgain(*lease);
    return;
  }
  lease->entry->outcome.status = Error(
      absl::StatusCode::kInternal,
      "one of its tasks was lost with {} workers, and the last {} had no other task. The last "
      "was {}. The task needs about {} of memory",
      trouble.losses, trouble.losses_alone, Quoted(lease->worker_name), Mebibytes(lease->bytes));
  Finish(*lease->entry);
}

bool TaskQueue::Complete(const v1::TaskResult& result, const std::string& instruction_set,
                         Time now) {
  const std::optional<LeaseRecord> lease = End(result.id());
  if (!lease) return false;
  if (result.is_abandoned()) {
    OfferAgain(*lease);
    return false;
  }
  Entry& entry = *lease->entry;
  entry.share->work_done += entry.task_work;
  if (!lease->has_expired) {
    entry.share->used += now - lease->start;
    Pace& pace = entry.share->paces[lease->kind];
    pace = {pace.total + (now - lease->start), pace.tasks + 1};
  }
  if (entry.troubles.erase(lease->index) > 0) {
    entry.orphans.erase(lease->index);
    entry.stragglers.erase(lease->index);
    for (auto& [id, copy] : leases_) {
      if (copy.entry == &entry && copy.index == lease->index) copy.entry = nullptr;
    }
  }
  entry.outcome.instruction_sets.insert(instruction_set);
  const absl::Status status =
      result.has_error() ? absl::InternalError(Printable(result.error().substr(0, kMaxErrorBytes)))
                         : entry.job->Accept(lease->index, result);
  if (status.ok() && ++entry.accepted < entry.job->task_count()) return false;
  const char* fault = result.has_error() ? "a worker failed" : "a worker's result is invalid";
  entry.outcome.status = At(fmt::format("{} ({})", fault, Quoted(lease->worker_name)), status);
  Finish(entry);
  return true;
}

void TaskQueue::Remove(Entry& entry) {
  for (auto& [id, lease] : leases_) {
    if (lease.entry == &entry) lease.entry = nullptr;
  }
  entry.share->entries.remove_if([&entry](const Entry& other) { return &other == &entry; });
}

void TaskQueue::Finish(Entry& entry) {
  const OnDone on_done = std::move(entry.on_done);
  const JobOutcome outcome = entry.outcome;
  Remove(entry);
  on_done(outcome);
}

}  // namespace kgp
