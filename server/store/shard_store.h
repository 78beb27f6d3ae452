#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "common/base/status.h"

namespace kgp {

// The serialised shards that one run's tasks name, in memory. They follow from the spec and the
// uploaded shards, so they are never saved. Not thread-safe.
class ShardStore {
 public:
  using Load = std::function<absl::StatusOr<std::string>(const std::string& address)>;

  // `load` supplies any shard that was not put here.
  explicit ShardStore(Load load = nullptr) : load_(std::move(load)) {}

  // Returns the address. Equal bytes are kept once.
  std::string Put(std::string bytes);

  absl::StatusOr<std::shared_ptr<const std::string>> Get(const std::string& address) const;

  // Null unless it was put here.
  std::shared_ptr<const std::string> Find(const std::string& address) const;

  size_t largest_bytes() const { return largest_bytes_; }

 private:
  Load load_;
  std::map<std::string, std::shared_ptr<const std::string>> shards_;
  size_t largest_bytes_ = 0;
};

}  // namespace kgp
