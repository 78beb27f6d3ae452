#include "worker/worker.h"

#include <chrono>
#include <future>
#include <vector>

#include <grpcpp/channel.h>

#include "common/base/logging.h"
#include "common/base/version.h"
#include "common/data/limits.h"
#include "common/eval/instruction_sets.h"
#include "common/learn/cholesky.h"
#include "common/rpc/chunks.h"
#include "common/rpc/transport.h"
#include "worker/execution.h"

namespace kgp {

class Worker::Call {
 public:
  explicit Call(Worker& worker) : worker_(worker) {
    const std::scoped_lock lock(worker_.mutex_);
    worker_.calls_.insert(&context_);
    if (worker_.is_stopped_) context_.TryCancel();
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() {
    const std::scoped_lock lock(worker_.mutex_);
    worker_.calls_.erase(&context_);
  }

  grpc::ClientContext& context() { return context_; }

 private:
  Worker& worker_;
  grpc::ClientContext context_;
};

Worker::Worker(const WorkerOptions& options)
    : options_(options),
      stub_(v1::WorkService::NewStub(Dial(options.server))),
      cache_(options.cache_bytes) {}

absl::Status Worker::Run() {
  Log(LogLevel::kInfo, "working for {} on {}, with {}", options_.server,
      Counted(options_.threads, "thread"), AvailableInstructionSets().front().name);
  std::vector<std::future<absl::Status>> threads;
  threads.reserve(options_.threads);
  for (size_t thread = 0; thread < options_.threads; ++thread) {
    threads.push_back(std::async(std::launch::async, &Worker::WorkUntilStopped, this, thread));
  }
  absl::Status status;
  for (auto& thread : threads) status.Update(thread.get());
  return status;
}

void Worker::Stop() {
  const std::scoped_lock lock(mutex_);
  is_stopped_ = true;
  for (grpc::ClientContext* call : calls_) call->TryCancel();
  stopping_.notify_all();
}

absl::Status Worker::WorkUntilStopped(size_t thread) {
  constexpr std::chrono::milliseconds kPause(200);
  std::string last_complaint;
  while (true) {
    absl::Status ending = WorkOneStream(thread);
    if (absl::IsFailedPrecondition(ending) || absl::IsUnimplemented(ending)) {
      Stop();
      return At(options_.server + " refused this worker", ending);
    }
    std::unique_lock lock(mutex_);
    if (stopping_.wait_for(lock, kPause, [this] { return is_stopped_; })) return absl::OkStatus();
    if (thread == 0 && MessageOf(ending) != last_complaint) {
      last_complaint = MessageOf(ending);
      Log(LogLevel::kWarning, "waiting for {}: {}", options_.server, last_complaint);
    }
  }
}

absl::Status Worker::WorkOneStream(size_t thread) {
  Call call(*this);
  const auto stream = stub_->Work(&call.context());
  v1::WorkRequest request;
  v1::WorkerHello& hello = *request.mutable_hello();
  hello.set_name(fmt::format("{}/{}", Printable(options_.name), thread));
  hello.set_numerics_version(kNumericsVersion);
  hello.set_instruction_set(AvailableInstructionSets().front().name);

  hello.set_blas_core(BlasCore());

  v1::Task task;
  while (stream->Write(request) && stream->Read(&task)) {
    absl::StatusOr<v1::TaskResult> result = Answer(task);
    if (!result.ok()) {
      call.context().TryCancel();
      stream->Finish();
      return result.status();
    }
    *request.mutable_result() = *std::move(result);
  }
  return FromGrpc(stream->Finish());
}

// A shard that cannot be had fails the task. Any other trouble is the connection's, and hands the
// task back.
absl::StatusOr<v1::TaskResult> Worker::Answer(const v1::Task& task) {
  const auto shard =
      cache_.Get(task.shard(), [this](const std::string& address) { return FetchShard(address); });
  if (shard.ok()) return Execute(task, **shard);
  if (!absl::IsDataLoss(shard.status()) && !absl::IsNotFound(shard.status())) return shard.status();
  v1::TaskResult failure;
  failure.set_id(task.id());
  failure.set_error(MessageOf(shard.status()));
  return failure;
}

absl::StatusOr<std::string> Worker::FetchShard(const std::string& address) {
  Call call(*this);
  v1::GetShardRequest request;
  request.set_shard(address);
  return Download(call.context(), *stub_->GetShard(&call.context(), request), kMaxShardBytes);
}

}  // namespace kgp
