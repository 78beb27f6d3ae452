#include "server/store/state_folder.h"

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <tuple>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/files.h"
#include "common/base/text.h"
#include "server/store/schema.h"

namespace kgp {

absl::StatusOr<std::unique_ptr<StateFolder>> StateFolder::Open(const std::string& path) {
  std::unique_ptr<StateFolder> folder(new StateFolder);
  KGP_RETURN_IF_ERROR(At("cannot use the state folder " + Printable(path), folder->Load(path)));
  return folder;
}

StateFolder::~StateFolder() {
  database_ = nullptr;
  if (lock_file_ >= 0) close(lock_file_);
}

absl::Status StateFolder::Load(const std::string& path) {
  std::string file;
  if (!path.empty()) {
    KGP_RETURN_IF_ERROR(Hold(path));
    // SQLite would read a relative path that starts with "file:" as a URI.
    file = std::filesystem::absolute(path) / "state.db";
    // SQLite would let everyone read a file that it made. Its journal gets the same mode.
    mknod(file.c_str(), S_IFREG | S_IRUSR | S_IWUSR, 0);
  }
  KGP_ASSIGN_OR_RETURN(database_, Database::Open(file));
  KGP_RETURN_IF_ERROR(PrepareDatabase(*database_));
  if (!path.empty()) database_->KeepReserve(std::filesystem::path(path) / "reserve");
  return absl::OkStatus();
}

absl::Status StateFolder::Hold(const std::string& path) {
  std::error_code error;
  // It holds everyone's rows.
  if (std::filesystem::create_directories(path, error)) {
    std::filesystem::permissions(path, std::filesystem::perms::owner_all, error);
  }
  if (error) return BadInput("{}", error.message());

  const std::string lock_path = std::filesystem::path(path) / "lock";
  lock_file_ = open(lock_path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (lock_file_ >= 0 && flock(lock_file_, LOCK_EX | LOCK_NB) == 0) {
    Announce("");
    return absl::OkStatus();
  }
  if (errno != EWOULDBLOCK) return BadInput("{}", std::generic_category().message(errno));
  const std::string address = ReadFile(lock_path, 1000).value_or("");
  return Error(absl::StatusCode::kFailedPrecondition, "another kgp-server is using it{}",
               address.empty() ? "" : ". Reach that one with --server " + Printable(address));
}

// A full disk must not keep the server from starting, so a failure is let pass.
void StateFolder::Announce(const std::string& address) const {
  if (lock_file_ >= 0 && ftruncate(lock_file_, 0) == 0) {
    std::ignore = pwrite(lock_file_, address.data(), address.size(), 0);
  }
}

}  // namespace kgp
