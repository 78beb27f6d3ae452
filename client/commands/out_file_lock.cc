#include "client/commands/out_file_lock.h"

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/text.h"

namespace kgp {

OutFileLock::OutFileLock(std::string path)
    : path_(std::move(path)),
      descriptor_(open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, DEFFILEMODE)) {}

absl::StatusOr<std::unique_ptr<OutFileLock>> OutFileLock::Take(const std::string& out_path) {
  std::filesystem::path path = out_path;
  path.replace_filename("." + path.filename().string() + ".lock");
  std::unique_ptr<OutFileLock> lock(new OutFileLock(path));
  const bool is_locked = lock->descriptor_ >= 0 && flock(lock->descriptor_, LOCK_EX | LOCK_NB) == 0;
  if (!is_locked && errno != EWOULDBLOCK) {
    return BadInput("cannot lock {}: {}", Printable(out_path),
                    std::generic_category().message(errno));
  }
  // The last holder may have removed the file since it was opened here.
  struct stat facts{};
  lock->is_held_ = is_locked && fstat(lock->descriptor_, &facts) == 0 && facts.st_nlink > 0;
  if (lock->is_held_) return lock;
  return BadInput("another kgp-client is writing {}. Choose another --out", Printable(out_path));
}

OutFileLock::~OutFileLock() {
  if (is_held_) unlink(path_.c_str());
  if (descriptor_ >= 0) close(descriptor_);
}

}  // namespace kgp
