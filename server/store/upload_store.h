#pragma once

#include <cstdint>
#include <string>

#include "server/store/database.h"

namespace kgp {

// On this error, a client uploads again.
absl::Status NoSuchShard(const std::string& address);

// The shards that clients have uploaded, by address. Times are in seconds since 1970. Thread-safe.
class UploadStore {
 public:
  explicit UploadStore(Database& database) : database_(database) {}

  // Returns the address. Equal bytes are kept once, and replace a copy that has become corrupt.
  absl::StatusOr<std::string> Put(const std::string& bytes, int64_t now);

  // Checks the bytes against the address.
  absl::StatusOr<std::string> Get(const std::string& address);

  // For uploads that no Submit followed.
  absl::Status DeleteUnused(int64_t uploaded_before);

 private:
  Database& database_;
};

}  // namespace kgp
