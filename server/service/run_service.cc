#include "server/service/run_service.h"

#include <utility>

#include "common/data/limits.h"
#include "common/data/shard.h"
#include "common/rpc/chunks.h"
#include "common/rpc/status.h"
#include "common/spec/spec.h"

namespace kgp {

grpc::Status RunService::FindMissingShards(grpc::ServerContext* /*context*/,
                                           const v1::FindMissingShardsRequest* request,
                                           v1::FindMissingShardsResponse* response) {
  for (const std::string& address : request->shards()) {
    if (!shards_.Get(address).ok()) response->add_shards(address);
  }
  return grpc::Status::OK;
}

grpc::Status RunService::PutShard(grpc::ServerContext* /*context*/,
                                  grpc::ServerReader<v1::Chunk>* reader,
                                  v1::PutShardResponse* response) {
  absl::StatusOr<std::string> bytes = ReadChunks(*reader, kMaxShardBytes);
  if (!bytes.ok()) return ToGrpc(bytes.status());
  if (const auto shard = DecodeShard(*bytes); !shard.ok()) return ToGrpc(shard.status());
  response->set_shard(shards_.Put(*std::move(bytes)));
  return grpc::Status::OK;
}

grpc::Status RunService::Submit(grpc::ServerContext* /*context*/, const v1::SubmitRequest* request,
                                v1::SubmitResponse* response) {
  const absl::StatusOr<v1::RunSpec> spec = ResolveSpec(request->spec());
  if (!spec.ok()) return ToGrpc(spec.status());
  absl::StatusOr<RunData> data = PrepareRunData(*spec, request->dataset(), shards_);
  if (!data.ok()) return ToGrpc(data.status());
  response->set_run(coordinator_.Start(*spec, *std::move(data)));
  return grpc::Status::OK;
}

grpc::Status RunService::Watch(grpc::ServerContext* context, const v1::WatchRequest* request,
                               grpc::ServerWriter<v1::RunEvent>* writer) {
  size_t next_event = request->first_event();
  while (!context->IsCancelled()) {
    const auto news = coordinator_.AwaitEvents(request->run(), next_event);
    if (!news.ok()) return ToGrpc(news.status());
    for (const v1::RunEvent& event : news->events) {
      if (!writer->Write(event)) return grpc::Status::CANCELLED;
    }
    if (news->has_ended) return grpc::Status::OK;
    next_event += news->events.size();
  }
  return grpc::Status::CANCELLED;
}

grpc::Status RunService::Stop(grpc::ServerContext* /*context*/, const v1::StopRequest* request,
                              v1::StopResponse* /*response*/) {
  return ToGrpc(coordinator_.Stop(request->run()));
}

grpc::Status RunService::GetModel(grpc::ServerContext* /*context*/,
                                  const v1::GetModelRequest* request,
                                  grpc::ServerWriter<v1::Chunk>* writer) {
  const auto model = coordinator_.Model(request->run());
  if (model.ok()) WriteChunks(**model, *writer);
  return ToGrpc(model.status());
}

}  // namespace kgp
