#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace kgp {

// The bytes that one run's tasks name, by their SHA-256. They follow from the spec, the uploaded
// shards and the saved stages, so they are never saved. Thread-safe.
class BlobStore {
 public:
  // It always gives the same bytes, and may be called on any thread.
  using Maker = std::function<std::string()>;

  // Of bytes that have a maker, it keeps no more than this.
  static constexpr size_t kKeptBytes = size_t{32} << 20;

  // Returns the address. Bytes that are not kept are made again for each worker that asks.
  std::string Put(Maker make);

  // Keeps the bytes while their address lives, which must end before this does.
  std::shared_ptr<const std::string> Hold(std::string bytes);

  // Null unless it is here.
  std::shared_ptr<const std::string> Find(const std::string& address) const;
  size_t SizeOf(const std::string& address) const;

 private:
  struct Blob {
    size_t size = 0;
    std::shared_ptr<const std::string> bytes;
    Maker make;
    size_t holders = 0;
  };

  mutable std::mutex mutex_;
  std::map<std::string, Blob> blobs_;
  size_t kept_bytes_ = 0;
};

}  // namespace kgp
