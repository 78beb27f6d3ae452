#pragma once

#include <condition_variable>
#include <cstddef>
#include <memory>
#include <mutex>
#include <set>
#include <string>

#include "common/base/status.h"
#include "kgp/v1/work_service.grpc.pb.h"
#include "worker/shard_cache.h"

namespace kgp {

struct WorkerOptions {
  std::string server;
  std::string name;
  size_t threads = 1;
  size_t cache_bytes = 0;
};

// Pulls tasks from a server, one at a time on each thread, and keeps nothing but a cache.
class Worker {
 public:
  explicit Worker(const WorkerOptions& options);

  // Works until Stop, and waits for the server whenever it is away. Fails if the server refuses
  // this worker.
  absl::Status Run();

  // Thread-safe. The server reissues the tasks that were in hand.
  void Stop();

 private:
  // A call that Stop can cancel.
  class Call;

  absl::Status WorkUntilStopped(size_t thread);
  absl::Status WorkOneStream(size_t thread);
  absl::StatusOr<v1::TaskResult> Answer(const v1::Task& task);
  absl::StatusOr<std::string> FetchShard(const std::string& address);

  WorkerOptions options_;
  std::unique_ptr<v1::WorkService::Stub> stub_;
  ShardCache cache_;

  std::mutex mutex_;
  std::condition_variable stopping_;
  bool is_stopped_ = false;
  std::set<grpc::ClientContext*> calls_;
};

}  // namespace kgp
