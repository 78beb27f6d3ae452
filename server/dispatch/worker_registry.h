#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kgp/v1/run.pb.h"
#include "kgp/v1/task.pb.h"
#include "server/dispatch/worker_profile.h"

namespace kgp {

// The workers that are connected. Not thread-safe.
class WorkerRegistry {
 public:
  struct Member {
    WorkerProfile profile;
    // Its threads are its open streams.
    v1::WorkerInfo info;
    Time last_heard;
    bool is_leaving = false;

    // Notes that the worker will fetch the shard, if it lacks it.
    void AssumeCached(const std::string& shard);
  };

  // A worker that is not heard from for `lease_time`, is silent.
  explicit WorkerRegistry(Duration lease_time) : lease_time_(lease_time) {}

  // Counts a stream of a worker. The first gives its description.
  Member& AddStream(const WorkerProfile& profile, const v1::WorkerInfo& info, Time now);

  // Returns whether it was the worker's last.
  bool RemoveStream(uint64_t id);

  // Null if it is not connected.
  Member* Find(uint64_t id);

  bool IsSilent(const Member& member, Time now) const {
    return now - member.last_heard >= lease_time_;
  }
  bool CanWork(const Member& member, Time now) const {
    return !member.is_leaving && !IsSilent(member, now);
  }

  // What a run is waiting for, as in RunWaiting, if its tasks need this much memory and this class.
  // An empty class is any.
  std::string Lack(size_t task_bytes, const std::string& worker_class, Time now) const;

  // These two count only the workers that can work.
  bool HasClass(const std::string& worker_class, Time now) const;
  // The one with the most threads that have room for such a task. Empty if there is none.
  std::string LargestClass(size_t task_bytes, Time now) const;
  uint32_t CountOnHost(uint64_t host) const;
  // The largest task that a worker of the class can take, or any worker if that is empty.
  size_t MostRoom(const std::string& worker_class, Time now) const;

  const std::map<uint64_t, Member>& members() const { return members_; }

 private:
  Duration lease_time_;
  std::map<uint64_t, Member> members_;
};

}  // namespace kgp
