#include "server/dispatch/worker_registry.h"

#include <algorithm>

#include <fmt/format.h>

#include "common/base/text.h"

namespace kgp {
namespace {

// The list is only a hint, and a worker may never say what it has dropped.
constexpr size_t kMostShardsRemembered = 20'000;

}  // namespace

void WorkerRegistry::Member::AssumeCached(const std::string& shard) {
  if (profile.cached_shards.size() >= kMostShardsRemembered) profile.cached_shards.clear();
  profile.cached_shards.insert(shard);
}

WorkerRegistry::Member& WorkerRegistry::AddStream(const WorkerProfile& profile,
                                                  const v1::WorkerInfo& info, Time now) {
  Member& member = members_.try_emplace(profile.id, Member{profile, info}).first->second;
  member.info.set_threads(member.info.threads() + 1);
  member.last_heard = now;
  return member;
}

bool WorkerRegistry::RemoveStream(uint64_t id) {
  v1::WorkerInfo& info = members_.at(id).info;
  info.set_threads(info.threads() - 1);
  return info.threads() == 0 && members_.erase(id) > 0;
}

WorkerRegistry::Member* WorkerRegistry::Find(uint64_t id) {
  const auto found = members_.find(id);
  return found == members_.end() ? nullptr : &found->second;
}

bool WorkerRegistry::HasClass(const std::string& worker_class, Time now) const {
  return std::ranges::any_of(members_, [&](const auto& entry) {
    return CanWork(entry.second, now) && entry.second.profile.worker_class == worker_class;
  });
}

std::string WorkerRegistry::LargestClass(size_t task_bytes, Time now) const {
  std::map<std::string, size_t> threads;
  for (const auto& [id, member] : members_) {
    if (CanWork(member, now) && member.profile.LargestTask() >= task_bytes)
      threads[member.profile.worker_class] += member.info.threads();
  }
  const auto largest =
      std::ranges::max_element(threads, {}, [](const auto& entry) { return entry.second; });
  return largest == threads.end() ? "" : largest->first;
}

uint32_t WorkerRegistry::CountOnHost(uint64_t host) const {
  return static_cast<uint32_t>(std::ranges::count(
      members_, host, [](const auto& entry) { return entry.second.profile.host; }));
}

size_t WorkerRegistry::MostRoom(const std::string& worker_class, Time now) const {
  size_t most_bytes = 0;
  for (const auto& [id, member] : members_) {
    if (CanWork(member, now) &&
        (worker_class.empty() || member.profile.worker_class == worker_class))
      most_bytes = std::max(most_bytes, member.profile.LargestTask());
  }
  return most_bytes;
}

std::string WorkerRegistry::Lack(size_t task_bytes, const std::string& worker_class,
                                 Time now) const {
  if (members_.empty()) return "a worker: none is connected. Start a kgp-worker";
  const size_t most_bytes = MostRoom(worker_class, now);
  const bool has_others = !LargestClass(task_bytes, now).empty();
  if (most_bytes == 0 && has_others)
    return fmt::format("a worker of its class, {}. If none comes soon, it moves to another",
                       worker_class);
  if (most_bytes == 0) return "a worker: none of those connected answers";
  if (most_bytes >= task_bytes) return "";
  return fmt::format(
      "a worker with {} of memory for a task: the largest{} has {}. Raise a worker's --memory-mib, "
      "or submit again with a lower exact_rows",
      Mebibytes(task_bytes), has_others ? " of its class, " + worker_class + "," : "",
      Mebibytes(most_bytes));
}

}  // namespace kgp
