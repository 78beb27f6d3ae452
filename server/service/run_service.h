#pragma once

#include "kgp/v1/run_service.grpc.pb.h"
#include "server/service/coordinator.h"
#include "server/store/shard_store.h"

namespace kgp {

class RunService : public v1::RunService::Service {
 public:
  RunService(Coordinator& coordinator, ShardStore& shards)
      : coordinator_(coordinator), shards_(shards) {}

  grpc::Status FindMissingShards(grpc::ServerContext* context,
                                 const v1::FindMissingShardsRequest* request,
                                 v1::FindMissingShardsResponse* response) override;
  grpc::Status PutShard(grpc::ServerContext* context, grpc::ServerReader<v1::Chunk>* reader,
                        v1::PutShardResponse* response) override;
  grpc::Status Submit(grpc::ServerContext* context, const v1::SubmitRequest* request,
                      v1::SubmitResponse* response) override;
  grpc::Status Watch(grpc::ServerContext* context, const v1::WatchRequest* request,
                     grpc::ServerWriter<v1::RunEvent>* writer) override;
  grpc::Status Stop(grpc::ServerContext* context, const v1::StopRequest* request,
                    v1::StopResponse* response) override;
  grpc::Status GetModel(grpc::ServerContext* context, const v1::GetModelRequest* request,
                        grpc::ServerWriter<v1::Chunk>* writer) override;

 private:
  Coordinator& coordinator_;
  ShardStore& shards_;
};

}  // namespace kgp
