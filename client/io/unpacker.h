#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "common/base/status.h"

namespace kgp {

// The bytes of a file or a pipe that is plain, or compressed with gzip, bzip2, xz or zstd, or a zip
// archive of one file. One that expands far more than any table does is refused.
class Unpacker {
 public:
  // Reads from where the descriptor stands. It must stay open, and is not closed.
  explicit Unpacker(int descriptor);
  Unpacker(const Unpacker&) = delete;
  Unpacker& operator=(const Unpacker&) = delete;
  ~Unpacker();

  // Fewer bytes only at the end. ResourceExhausted if it has expanded too far.
  absl::StatusOr<std::string> Read(size_t size);

 private:
  class Input;
  class Archive;

  std::unique_ptr<Archive> archive_;
};

}  // namespace kgp
