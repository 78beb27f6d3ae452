#include "server/store/shard_store.h"

#include <algorithm>

#include "common/base/hash.h"
#include "server/store/upload_store.h"

namespace kgp {

std::string ShardStore::Put(std::string bytes) {
  std::string address = ContentHash(bytes);
  largest_bytes_ = std::max(largest_bytes_, bytes.size());
  shards_.try_emplace(address, std::make_shared<const std::string>(std::move(bytes)));
  return address;
}

std::shared_ptr<const std::string> ShardStore::Find(const std::string& address) const {
  const auto found = shards_.find(address);
  return found == shards_.end() ? nullptr : found->second;
}

absl::StatusOr<std::shared_ptr<const std::string>> ShardStore::Get(
    const std::string& address) const {
  if (std::shared_ptr<const std::string> shard = Find(address)) return shard;
  if (!load_) return NoSuchShard(address);
  KGP_ASSIGN_OR_RETURN(std::string bytes, load_(address));
  return std::make_shared<const std::string>(std::move(bytes));
}

}  // namespace kgp
