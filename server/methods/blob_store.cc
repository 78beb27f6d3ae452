#include "server/methods/blob_store.h"

#include "common/base/hash.h"

namespace kgp {

std::string BlobStore::Put(Maker make) {
  std::string bytes = make();
  std::string address = ContentHash(bytes);
  const std::scoped_lock lock(mutex_);
  Blob& blob = blobs_[address];
  if (blob.make) return address;
  blob.size = bytes.size();
  blob.make = std::move(make);
  if (kept_bytes_ + blob.size > kKeptBytes) return address;
  kept_bytes_ += blob.size;
  blob.bytes = std::make_shared<const std::string>(std::move(bytes));
  return address;
}

std::shared_ptr<const std::string> BlobStore::Hold(std::string bytes) {
  const std::string address = ContentHash(bytes);
  const std::scoped_lock lock(mutex_);
  Blob& blob = blobs_[address];
  blob.size = bytes.size();
  blob.bytes = std::make_shared<const std::string>(std::move(bytes));
  ++blob.holders;
  const auto release = [this](const std::string* held) {
    const std::unique_ptr<const std::string> own(held);
    const std::scoped_lock later_lock(mutex_);
    const auto found = blobs_.find(*own);
    if (--found->second.holders == 0 && !found->second.make) blobs_.erase(found);
  };
  return {std::make_unique<const std::string>(address).release(), release};
}

std::shared_ptr<const std::string> BlobStore::Find(const std::string& address) const {
  std::unique_lock lock(mutex_);
  const auto found = blobs_.find(address);
  if (found == blobs_.end()) return nullptr;
  if (found->second.bytes) return found->second.bytes;
  // A blob that has a maker is never removed.
  const Maker& make = found->second.make;
  lock.unlock();
  return std::make_shared<const std::string>(make());
}

size_t BlobStore::SizeOf(const std::string& address) const {
  const std::scoped_lock lock(mutex_);
  return blobs_.at(address).size;
}

}  // namespace kgp
