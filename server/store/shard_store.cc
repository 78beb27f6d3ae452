#include "server/store/shard_store.h"

#include <utility>

#include "common/base/hash.h"
#include "common/base/text.h"

namespace kgp {

std::string ShardStore::Put(std::string bytes) {
  std::string address = ContentHash(bytes);
  const std::scoped_lock lock(mutex_);
  shards_.try_emplace(address, std::make_shared<const std::string>(std::move(bytes)));
  return address;
}

absl::StatusOr<std::shared_ptr<const std::string>> ShardStore::Get(
    const std::string& address) const {
  const std::scoped_lock lock(mutex_);
  const auto found = shards_.find(address);
  if (found == shards_.end()) {
    return Error(absl::StatusCode::kNotFound, "the server has no shard {}", Quoted(address));
  }
  return found->second;
}

}  // namespace kgp
