#include "worker/worker.h"

#include <algorithm>
#include <chrono>
#include <future>
#include <new>
#include <thread>
#include <vector>

#include <absl/cleanup/cleanup.h>
#include <grpcpp/channel.h>

#include "common/base/cancellation.h"
#include "common/base/hash.h"
#include "common/base/logging.h"
#include "common/base/random.h"
#include "common/base/version.h"
#include "common/data/limits.h"
#include "common/linalg/blas.h"
#include "common/linalg/instruction_sets.h"
#include "common/rpc/chunks.h"
#include "common/rpc/transport.h"

namespace kgp {
namespace {

constexpr std::chrono::milliseconds kLeastRetryTime(50);
constexpr std::chrono::milliseconds kRetryTime(200);
constexpr std::chrono::seconds kLeaveTime(2);
constexpr std::chrono::seconds kRenewTime(5);
constexpr int kRenewalsInALease = 4;
// A renewal's answer says which tasks to give up.
constexpr double kMostSecondsBetweenRenewals = 0.5;

// Calling again would not help.
bool IsRefusal(const absl::Status& status) {
  return absl::IsFailedPrecondition(status) || absl::IsUnimplemented(status) ||
         absl::IsUnauthenticated(status) || absl::IsPermissionDenied(status) ||
         absl::IsInvalidArgument(status);
}

// Well under gRPC's limit of 4 MiB.
constexpr size_t kLargestInlineResult = size_t{2} << 20;

// Returns the bytes' address. If the stream breaks, its next write says so.
std::string SendInChunks(std::string_view bytes,
                         grpc::ClientReaderWriter<v1::WorkRequest, v1::Task>& stream) {
  v1::WorkRequest request;
  for (const Range& chunk : Blocks({0, bytes.size()}, kChunkBytes)) {
    request.mutable_chunk()->mutable_data()->assign(bytes.substr(chunk.begin, chunk.size()));
    if (!stream.Write(request)) break;
  }
  return ContentHash(bytes);
}

v1::TaskResult Failure(const v1::Task& task, const std::string& cause) {
  v1::TaskResult failure;
  failure.set_id(task.id());
  failure.set_error(cause);
  return failure;
}

}  // namespace

class Worker::Call {
 public:
  explicit Call(Worker& worker) : worker_(worker) {
    Sign(worker_.options_.credentials, context_);
    const std::scoped_lock lock(worker_.mutex_);
    worker_.calls_.insert(&context_);
    if (worker_.stopped_.rings() > 0) context_.TryCancel();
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
      id_(UnseededNumber()),
      line_(options.server, options.credentials),
      cache_(options.cache_bytes),
      tasks_(options.task_bytes) {}

absl::Status Worker::Run() {
  Log(LogLevel::kInfo, "working",
      "working for {server} with {instruction_set}; threads: {threads}, for tasks: {task_mib} MiB, "
      "cache: {cache_mib} MiB",
      {{"server", options_.server},
       {"instruction_set", AvailableInstructionSets().front().name},
       {"threads", options_.threads},
       {"task_mib", options_.task_bytes >> 20},
       {"cache_mib", options_.cache_bytes >> 20}});
  const std::jthread renewer(&Worker::KeepRenewing, this);
  std::vector<std::future<absl::Status>> threads;
  // Without this, a failure to start a thread would wait for the others for ever.
  const absl::Cleanup cancel = [this] { CancelCalls(); };
  threads.reserve(options_.threads);
  for (size_t thread = 0; thread < options_.threads; ++thread) {
    threads.push_back(std::async(std::launch::async, &Worker::WorkUntilStopped, this, thread));
  }
  absl::Status status;
  for (auto& thread : threads) status.Update(thread.get());
  return status;
}

void Worker::Stop() {
  grpc::ClientContext context;
  Sign(options_.credentials, context);
  context.set_deadline(std::chrono::system_clock::now() + kLeaveTime);
  v1::LeaveRequest request;
  request.set_worker(id_);
  v1::LeaveResponse response;
  // If this fails, the streams' ending frees the tasks all the same.
  stub().Leave(&context, request, &response);
  CancelCalls();
}

void Worker::WriteMetrics(MetricsPage& page) {
  WriteProcessMetrics("kgp_worker", page);
  page.Gauge("kgp_worker_connected", "1 if the server answered the last call.",
             is_connected_ ? 1 : 0);
  page.Gauge("kgp_worker_threads", "Tasks that it can work on at a time.", options_.threads);
  page.Gauge("kgp_worker_task_limit_bytes", "The memory that its tasks may take together.",
             options_.task_bytes);
  activity_.WriteMetrics(std::chrono::steady_clock::now(), page);
  cache_.WriteMetrics(page);
}

void Worker::CancelCalls() {
  const std::scoped_lock lock(mutex_);
  stopped_.Ring();
  for (grpc::ClientContext* call : calls_) call->TryCancel();
}

void Worker::KeepRenewing() {
  std::chrono::duration<double> pause(0);
  while (!stopped_.Await(0, std::chrono::ceil<std::chrono::milliseconds>(pause))) {
    v1::RenewRequest request;
    request.set_worker(id_);
    for (const uint64_t task_id : tasks_.Ids()) request.add_tasks(task_id);
    Call call(*this);
    call.context().set_deadline(std::chrono::system_clock::now() + kRenewTime);
    v1::RenewResponse response;
    const bool is_renewed = stub().Renew(&call.context(), request, &response).ok();
    is_connected_ = is_renewed;
    for (const uint64_t task_id : response.unwanted_tasks()) tasks_.Cancel(task_id);
    if (response.host_workers() > 0)
      cache_.SetCapacity(
          std::min(options_.cache_bytes, options_.host_cache_bytes / response.host_workers()));
    pause = kRetryTime;
    if (is_renewed && response.lease_seconds() > 0) {
      pause = std::chrono::duration<double>(std::clamp(response.lease_seconds() / kRenewalsInALease,
                                                       0.01, kMostSecondsBetweenRenewals));
    }
  }
}

absl::Status Worker::WorkUntilStopped(size_t thread) {
  std::string last_complaint;
  while (true) {
    const std::string token = TokenToSend(options_.credentials);
    const absl::Status ending = WorkOneStream();
    // A server's first start may have made the token just after this call was signed.
    if (IsRefusal(ending) && token == TokenToSend(options_.credentials)) {
      CancelCalls();
      return At(options_.server + " refused this worker", ending);
    }
    if (stopped_.Await(0, kLeastRetryTime)) return absl::OkStatus();
    if (thread == 0 && MessageOf(ending) != last_complaint) {
      last_complaint = MessageOf(ending);
      Log(LogLevel::kWarning, "waiting", "waiting for {server}: {cause}",
          {{"server", options_.server}, {"cause", last_complaint}});
    }
    line_.AwaitConnection(kRetryTime);
  }
}

v1::WorkerHello Worker::Hello() const {
  v1::WorkerHello hello;
  hello.set_name(Printable(options_.name));
  hello.set_numerics_version(kNumericsVersion);
  hello.set_instruction_set(AvailableInstructionSets().front().name);
  hello.set_blas_core(BlasCore());
  hello.set_libraries(NumericLibraries());
  hello.set_worker(id_);
  hello.set_memory_bytes(options_.task_bytes);
  hello.set_overcommits(options_.overcommits);
  hello.set_host(options_.host);
  hello.set_host_memory_bytes(options_.host_task_bytes);
  return hello;
}

absl::Status Worker::WorkOneStream() {
  Call call(*this);
  const auto stream = stub().Work(&call.context());
  v1::WorkRequest request;
  *request.mutable_hello() = Hello();
  v1::Task task;
  while (stream->Write(request) && stream->Read(&task)) {
    activity_.Begin(std::chrono::steady_clock::now());
    absl::StatusOr<v1::TaskResult> result = Answer(task);
    activity_.End(task, result.ok() && !result->has_error(), std::chrono::steady_clock::now());
    if (!result.ok()) {
      call.context().TryCancel();
      stream->Finish();
      return result.status();
    }
    request.Clear();
    if (result->ByteSizeLong() > kLargestInlineResult) {
      request.set_blob(SendInChunks(result->SerializeAsString(), *stream));
    } else {
      *request.mutable_result() = *std::move(result);
    }
    for (const std::string& address : cache_.TakeDropped()) request.add_dropped_shards(address);
  }
  return FromGrpc(stream->Finish());
}

// A shard that cannot be had fails the task. Other trouble is the connection's or this machine's,
// and drops the task, for another worker to try.
absl::StatusOr<v1::TaskResult> Worker::Answer(const v1::Task& task) {
  if (options_.task_bytes > 0 && task.memory_bytes() > options_.task_bytes &&
      !options_.overcommits) {
    return Failure(task, "the task needs more memory than this worker has");
  }
  std::atomic<bool> is_cancelled = false;
  tasks_.PickUp(task.id(), task.memory_bytes(), is_cancelled);
  const absl::Cleanup put_down = [&] { tasks_.PutDown(is_cancelled, task.memory_bytes()); };

  TaskInputs inputs;
  for (const std::string& address : task.inputs()) {
    const auto shard = cache_.Get(address, std::bind_front(&Worker::FetchShard, this));
    if (absl::IsDataLoss(shard.status()) || absl::IsNotFound(shard.status()))
      return Failure(task, MessageOf(shard.status()));
    KGP_ASSIGN_OR_RETURN(inputs.emplace_back(), shard);
  }
  try {
    const CancellationScope scope(is_cancelled);
    v1::TaskResult result = options_.execute(task, inputs);
    if (is_cancelled) result.set_is_abandoned(true);
    return result;
  } catch (const std::bad_alloc&) {
    Log(LogLevel::kError, "out_of_memory", "no memory for a task that needs about {task_mib} MiB",
        {{"task_mib", task.memory_bytes() >> 20}});
    return absl::ResourceExhaustedError("out of memory");
  }
}

absl::StatusOr<std::string> Worker::FetchShard(const std::string& address) {
  Call call(*this);
  v1::GetShardRequest request;
  request.set_shard(address);
  return Download(call.context(), *stub().GetShard(&call.context(), request), kMaxShardBytes);
}

}  // namespace kgp
