#include "server/service/work_service.h"

#include "common/base/logging.h"
#include "common/base/version.h"
#include "common/rpc/chunks.h"
#include "common/rpc/status.h"

namespace kgp {
namespace {

absl::Status CheckHello(const v1::WorkRequest& request) {
  if (!request.has_hello()) return BadInput("a work stream must open with a hello");
  if (request.hello().numerics_version() == kNumericsVersion) return absl::OkStatus();
  return Error(absl::StatusCode::kFailedPrecondition,
               "the worker has numerics version {} and the server has {}. Run one release of kgp "
               "on both",
               request.hello().numerics_version(), kNumericsVersion);
}

}  // namespace

grpc::Status WorkService::Work(grpc::ServerContext* context,
                               grpc::ServerReaderWriter<v1::Task, v1::WorkRequest>* stream) {
  v1::WorkRequest request;
  if (!stream->Read(&request)) return grpc::Status::CANCELLED;
  if (const absl::Status refusal = CheckHello(request); !refusal.ok()) return ToGrpc(refusal);
  const v1::WorkerHello hello = request.hello();
  const std::string numerics =
      fmt::format("{} with BLAS for {}", hello.instruction_set(), hello.blas_core());
  Log(LogLevel::kInfo, "worker {} joined, on {}", Quoted(hello.name()), Quoted(numerics));

  while (!context->IsCancelled()) {
    const std::optional<v1::Task> task = coordinator_.AwaitTask();
    if (!task) continue;
    if (!stream->Write(*task) || !stream->Read(&request) || request.result().id() != task->id()) {
      Log(LogLevel::kWarning, "worker {} dropped a task, which is issued again",
          Quoted(hello.name()));
      coordinator_.Release(task->id());
      break;
    }
    coordinator_.Complete(request.result(), numerics);
  }
  Log(LogLevel::kInfo, "worker {} left", Quoted(hello.name()));
  return grpc::Status::CANCELLED;
}

grpc::Status WorkService::GetShard(grpc::ServerContext* /*context*/,
                                   const v1::GetShardRequest* request,
                                   grpc::ServerWriter<v1::Chunk>* writer) {
  const auto bytes = shards_.Get(request->shard());
  if (bytes.ok()) WriteChunks(**bytes, *writer);
  return ToGrpc(bytes.status());
}

}  // namespace kgp
