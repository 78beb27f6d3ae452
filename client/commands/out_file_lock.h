#pragma once

#include <memory>
#include <string>

#include "common/base/status.h"

namespace kgp {

// Keeps other clients from an output file that this one rewrites again and again. Each rewrite
// makes a new file, so the lock is on a hidden one beside it. It ends with the process at the
// latest.
class OutFileLock {
 public:
  static absl::StatusOr<std::unique_ptr<OutFileLock>> Take(const std::string& out_path);

  OutFileLock(const OutFileLock&) = delete;
  OutFileLock& operator=(const OutFileLock&) = delete;
  ~OutFileLock();

 private:
  explicit OutFileLock(std::string path);

  std::string path_;
  int descriptor_;
  bool is_held_ = false;
};

}  // namespace kgp
