#pragma once

#include <chrono>
#include <cstddef>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "client/cluster/child_process.h"
#include "client/cluster/private_folder.h"
#include "common/base/bell.h"
#include "common/base/status.h"

namespace kgp {

struct LocalOptions {
  // With none, the state is in a temporary folder.
  std::string state_folder;
  // If not, there is no worker, and no run goes on.
  bool works = true;
  // Zero means every core.
  size_t threads = 0;
};

// A private kgp-server and kgp-worker, taken from beside this program, on a Unix socket that only
// this user can open. One that dies is started again. Thread-safe.
class LocalCluster {
 public:
  static absl::StatusOr<std::unique_ptr<LocalCluster>> Start(const LocalOptions& options);

  LocalCluster(const LocalCluster&) = delete;
  LocalCluster& operator=(const LocalCluster&) = delete;
  ~LocalCluster() { End(); }

  std::string address() const { return "unix:" + folder_->socket().string(); }

  // An error once it has given up on a child. The server is then gone.
  absl::Status status();

  // Ends both children, waits for them and removes the temporary folder.
  void End();

 private:
  struct Child {
    std::string role;
    std::vector<std::string> command;
    std::unique_ptr<ChildProcess> process;
    std::deque<std::chrono::steady_clock::time_point> recent_deaths;
  };

  LocalCluster(std::unique_ptr<PrivateFolder> folder, LocalOptions options);

  static absl::Status KeepAlive(Child& child);
  absl::Status AwaitSocket(Child& server);
  void Supervise();

  const std::unique_ptr<PrivateFolder> folder_;
  const LocalOptions options_;
  std::once_flag ended_;
  Bell started_;
  Bell ending_;

  std::mutex mutex_;
  absl::Status status_;

  // It starts the children, since the kernel ties them to a thread.
  std::thread supervisor_;
};

}  // namespace kgp
