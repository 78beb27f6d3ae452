#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "common/base/status.h"

namespace kgp {

// Serialised shards by address, in memory. Thread-safe.
class ShardStore {
 public:
  // Returns the address. Equal bytes are kept once.
  std::string Put(std::string bytes);

  absl::StatusOr<std::shared_ptr<const std::string>> Get(const std::string& address) const;

 private:
  mutable std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const std::string>> shards_;
};

}  // namespace kgp
