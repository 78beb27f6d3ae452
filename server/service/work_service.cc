#include "server/service/work_service.h"

#include <absl/cleanup/cleanup.h>

#include "common/base/hash.h"
#include "common/base/logging.h"
#include "common/base/version.h"
#include "common/rpc/chunks.h"
#include "common/rpc/status.h"
#include "server/service/life_cycle.h"

namespace kgp {
namespace {

// How often an idle stream checks on its worker, and looks for a task that has come free.
constexpr std::chrono::milliseconds kIdlePatience(250);

absl::Status CheckHello(const v1::WorkRequest& request) {
  if (!request.has_hello()) return BadInput("a work stream must open with a hello");
  const v1::WorkerHello& hello = request.hello();
  KGP_RETURN_IF_ERROR(CheckLabel("the worker's name", hello.name()));
  KGP_RETURN_IF_ERROR(CheckLabel("the instruction set", hello.instruction_set()));
  KGP_RETURN_IF_ERROR(CheckLabel("the BLAS core", hello.blas_core()));
  KGP_RETURN_IF_ERROR(CheckLabel("the list of libraries", hello.libraries()));
  if (hello.numerics_version() == kNumericsVersion)
    return hello.worker() != 0 ? absl::OkStatus() : BadInput("the worker has no id");
  return Error(absl::StatusCode::kFailedPrecondition,
               "the worker has numerics version {} and the server has {}. Run one release of kgp "
               "on both",
               hello.numerics_version(), kNumericsVersion);
}

// Puts together a result that comes in chunks. None can be larger than its task's memory.
absl::Status ReadResult(grpc::ServerReaderWriter<v1::Task, v1::WorkRequest>& stream,
                        const v1::Task& task, v1::WorkRequest& request) {
  std::string bytes;
  while (true) {
    if (!stream.Read(&request)) return absl::UnavailableError("the stream ended");
    if (!request.has_chunk()) break;
    bytes += request.chunk().data();
    if (bytes.size() > task.memory_bytes()) return BadInput("the result is too large for its task");
  }
  if (request.has_blob() &&
      (ContentHash(bytes) != request.blob() || !request.mutable_result()->ParseFromString(bytes)))
    return absl::DataLossError("the result was corrupted on its way");
  return request.result().id() == task.id() ? absl::OkStatus()
                                            : BadInput("that answers no task of this stream");
}

}  // namespace

grpc::Status WorkService::Serve(const grpc::ServerContext* context,
                                const std::function<absl::Status()>& handle) const {
  const absl::Status admission = authenticator_.Admit(*context, Authenticator::Service::kWork);
  return ToGrpc(admission.ok() ? handle() : admission);
}

grpc::Status WorkService::Work(grpc::ServerContext* context,
                               grpc::ServerReaderWriter<v1::Task, v1::WorkRequest>* stream) {
  return Serve(context, [&] { return Employ(*context, *stream); });
}

absl::Status WorkService::Employ(const grpc::ServerContext& context,
                                 grpc::ServerReaderWriter<v1::Task, v1::WorkRequest>& stream) {
  v1::WorkRequest request;
  if (!stream.Read(&request)) return absl::CancelledError();
  if (absl::Status refusal = CheckHello(request); !refusal.ok()) {
    Log(LogLevel::kWarning, "worker_refused", "refused the worker at {peer}: {cause}",
        {{"peer", context.peer()}, {"cause", MessageOf(refusal)}});
    return refusal;
  }
  const uint64_t worker = coordinator_.Join(request.hello(), context.peer());
  std::optional<uint64_t> in_hand;
  const absl::Cleanup disconnect = [&] { coordinator_.Disconnect(worker, in_hand); };

  while (!context.IsCancelled()) {
    const std::optional<v1::Task> task = coordinator_.AwaitTask(worker, kIdlePatience);
    if (!task && coordinator_.is_closed()) break;
    if (!task) continue;
    // The idle streams of a dead worker take tasks too, and those are not to blame.
    if (context.IsCancelled() || !stream.Write(*task)) {
      coordinator_.Release(task->id());
      break;
    }
    in_hand = task->id();
    KGP_RETURN_IF_ERROR(ReadResult(stream, *task, request));
    in_hand.reset();
    coordinator_.Complete(worker, request);
  }
  return absl::UnavailableError("the server is shutting down");
}

grpc::Status WorkService::Renew(grpc::ServerContext* context, const v1::RenewRequest* request,
                                v1::RenewResponse* response) {
  return Serve(context, [&] {
    *response = coordinator_.Renew(*request);
    return absl::OkStatus();
  });
}

grpc::Status WorkService::Leave(grpc::ServerContext* context, const v1::LeaveRequest* request,
                                v1::LeaveResponse* /*response*/) {
  return Serve(context, [&] {
    coordinator_.Leave(request->worker());
    return absl::OkStatus();
  });
}

grpc::Status WorkService::GetShard(grpc::ServerContext* context, const v1::GetShardRequest* request,
                                   grpc::ServerWriter<v1::Chunk>* writer) {
  return Serve(context, [&] {
    if (const auto published = coordinator_.FindShard(request->shard())) {
      WriteChunks(*published, *writer);
      return absl::OkStatus();
    }
    KGP_ASSIGN_OR_RETURN(const std::string uploaded, uploads_.Get(request->shard()));
    WriteChunks(uploaded, *writer);
    return absl::OkStatus();
  });
}

}  // namespace kgp
