#include "client/cluster/local_cluster.h"

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <system_error>
#include <vector>

#include <sys/un.h>

#include "common/base/text.h"

namespace kgp {
namespace {

constexpr int kMaxWorkerStarts = 10;

std::string Sibling(const std::string& program) {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename(program);
}

absl::StatusOr<std::filesystem::path> MakePrivateFolder() {
  std::error_code error;
  std::string folder = std::filesystem::temp_directory_path(error) / "kgp-XXXXXX";
  if (!error && folder.size() + sizeof("/socket") > sizeof(sockaddr_un::sun_path)) {
    error = std::make_error_code(std::errc::filename_too_long);
  }
  if (!error && mkdtemp(folder.data()) == nullptr) error.assign(errno, std::generic_category());
  if (error) {
    return Error(absl::StatusCode::kInternal,
                 "cannot make a temporary folder for the local server's socket: {}. Set TMPDIR",
                 error.message());
  }
  return folder;
}

}  // namespace

absl::StatusOr<std::unique_ptr<LocalCluster>> LocalCluster::Start(size_t threads) {
  KGP_ASSIGN_OR_RETURN(const std::filesystem::path folder, MakePrivateFolder());
  std::unique_ptr<LocalCluster> cluster(new LocalCluster(folder));
  KGP_RETURN_IF_ERROR(cluster->StartServer());
  cluster->supervisor_ = std::thread(&LocalCluster::KeepWorkerAlive, cluster.get(), threads);
  return cluster;
}

absl::Status LocalCluster::StartServer() {
  KGP_ASSIGN_OR_RETURN(server_, ChildProcess::Start({Sibling("kgp-server"), "--listen", address(),
                                                     "--log-level", "error"}));
  while (!exists(socket_)) {
    if (server_->Poll()) return Failure();
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return absl::OkStatus();
}

void LocalCluster::KeepWorkerAlive(size_t threads) {
  std::vector<std::string> command = {Sibling("kgp-worker"), "--server", address(), "--log-level",
                                      "error"};
  if (threads > 0) command.insert(command.end(), {"--threads", std::to_string(threads)});

  std::unique_lock lock(mutex_);
  for (int start = 1; start <= kMaxWorkerStarts; ++start) {
    const auto worker = ChildProcess::Start(command);
    if (!worker.ok()) {
      worker_failure_ = worker.status();
      break;
    }
    while (!(*worker)->Poll()) {
      if (ending_.wait_for(lock, std::chrono::milliseconds(100), [this] { return is_ending_; })) {
        // It holds nothing, and may be deep in a task.
        (*worker)->Signal(SIGKILL);
        return;
      }
    }
    if (start == kMaxWorkerStarts) {
      worker_failure_ = Error(absl::StatusCode::kInternal,
                              "the local worker died {} times, the last with status {}", start,
                              (*worker)->Wait());
    }
  }
  // The run cannot go on, and this ends the wait for it.
  server_->Signal(SIGTERM);
}

absl::Status LocalCluster::Failure() {
  const std::scoped_lock lock(mutex_);
  if (!worker_failure_.ok()) return worker_failure_;
  return absl::InternalError("the local server ended before the run did");
}

void LocalCluster::End() {
  std::call_once(ended_, [this] {
    {
      const std::scoped_lock lock(mutex_);
      is_ending_ = true;
    }
    ending_.notify_all();
    if (supervisor_.joinable()) supervisor_.join();
    server_ = nullptr;
    std::error_code ignored;
    remove_all(socket_.parent_path(), ignored);
  });
}

}  // namespace kgp
