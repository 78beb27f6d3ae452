#pragma once

#include <condition_variable>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "client/cluster/child_process.h"
#include "common/base/status.h"

namespace kgp {

// A private kgp-server and kgp-worker, taken from beside this program, on a Unix socket that only
// this user can open. A worker that dies is started again. Thread-safe.
class LocalCluster {
 public:
  // With no threads given, the worker uses every core.
  static absl::StatusOr<std::unique_ptr<LocalCluster>> Start(size_t threads);

  LocalCluster(const LocalCluster&) = delete;
  LocalCluster& operator=(const LocalCluster&) = delete;
  ~LocalCluster() { End(); }

  std::string address() const { return "unix:" + socket_.string(); }

  // Why the server is gone, for a caller that has lost its connection.
  absl::Status Failure();

  // Ends both children, waits for them and removes the socket.
  void End();

 private:
  explicit LocalCluster(const std::filesystem::path& folder) : socket_(folder / "socket") {}

  absl::Status StartServer();
  void KeepWorkerAlive(size_t threads);

  std::filesystem::path socket_;
  std::once_flag ended_;

  std::mutex mutex_;
  std::condition_variable ending_;
  bool is_ending_ = false;
  std::unique_ptr<ChildProcess> server_;
  absl::Status worker_failure_;

  std::thread supervisor_;
};

}  // namespace kgp
