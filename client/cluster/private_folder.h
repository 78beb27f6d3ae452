#pragma once

#include <filesystem>
#include <memory>

#include "common/base/status.h"

namespace kgp {

// A temporary folder that only this user can open, for a local server's socket and state.
class PrivateFolder {
 public:
  // Also removes the folders of this user's clients that were killed, since those hold rows.
  static absl::StatusOr<std::unique_ptr<PrivateFolder>> Make();

  PrivateFolder(const PrivateFolder&) = delete;
  PrivateFolder& operator=(const PrivateFolder&) = delete;
  ~PrivateFolder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path socket() const { return path_ / "socket"; }

  // For a program that ends without running destructors.
  void Remove() const;

 private:
  // Tries to lock the folder. The kernel drops the lock when its holder dies.
  explicit PrivateFolder(std::filesystem::path path);

  static void RemoveAbandoned(const std::filesystem::path& parent);

  std::filesystem::path path_;
  int descriptor_;
  bool is_held_;
};

}  // namespace kgp
