#include "worker/shard_cache.h"

#include <algorithm>
#include <new>
#include <utility>

#include "common/base/hash.h"

namespace kgp {

absl::StatusOr<std::shared_ptr<const Shard>> ShardCache::Get(const std::string& address,
                                                             const Fetch& fetch) {
  std::unique_lock lock(mutex_);
  fetched_.wait(lock, [&] { return !fetching_.contains(address); });
  if (entries_.contains(address)) {
    ++hits_;
  } else {
    ++misses_;
    fetching_.insert(address);
    dropped_.erase(address);
    lock.unlock();
    absl::StatusOr<Entry> loaded = Load(address, fetch);
    lock.lock();
    fetching_.erase(address);
    fetched_.notify_all();
    if (!loaded.ok()) return loaded.status();
    MakeRoom(loaded->bytes);
    bytes_ += loaded->bytes;
    entries_[address] = *std::move(loaded);
  }
  Entry& entry = entries_[address];
  entry.last_use = ++uses_;
  return entry.shard;
}

void ShardCache::SetCapacity(size_t bytes) {
  const std::scoped_lock lock(mutex_);
  // A shard that is larger than the whole cache stays until the next.
  if (bytes < std::exchange(capacity_bytes_, bytes)) MakeRoom(0);
}

std::vector<std::string> ShardCache::TakeDropped() {
  const std::scoped_lock lock(mutex_);
  const std::set<std::string> dropped = std::exchange(dropped_, {});
  return {dropped.begin(), dropped.end()};
}

void ShardCache::WriteMetrics(MetricsPage& page) {
  const std::scoped_lock lock(mutex_);
  page.Counter("kgp_worker_cache_hits_total", "Tasks whose shard was in the cache.", hits_);
  page.Counter("kgp_worker_cache_misses_total", "Tasks whose shard had to be fetched.", misses_);
  page.Gauge("kgp_worker_cache_bytes", "The shards in the cache.", bytes_);
  page.Gauge("kgp_worker_cache_limit_bytes", "What the cache may hold.", capacity_bytes_);
}

absl::StatusOr<ShardCache::Entry> ShardCache::Load(const std::string& address,
                                                   const Fetch& fetch) try {
  KGP_ASSIGN_OR_RETURN(const std::string bytes, fetch(address));
  absl::StatusOr<Shard> shard = DecodeTaskInput(bytes);
  if (ContentHash(bytes) != address || !shard.ok()) {
    return Error(absl::StatusCode::kDataLoss, "shard {} is corrupt", address);
  }
  return Entry{std::make_shared<const Shard>(*std::move(shard)), bytes.size()};
} catch (const std::bad_alloc&) {
  // Other threads may be waiting for this fetch to end.
  return absl::ResourceExhaustedError("no memory for a shard");
}

void ShardCache::MakeRoom(size_t bytes) {
  while (!entries_.empty() && bytes_ + bytes > capacity_bytes_) {
    const auto oldest = std::ranges::min_element(
        entries_, {}, [](const auto& entry) { return entry.second.last_use; });
    bytes_ -= oldest->second.bytes;
    dropped_.insert(oldest->first);
    entries_.erase(oldest);
  }
}

}  // namespace kgp
