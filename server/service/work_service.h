#pragma once

#include "kgp/v1/work_service.grpc.pb.h"
#include "server/service/coordinator.h"
#include "server/store/shard_store.h"

namespace kgp {

class WorkService : public v1::WorkService::Service {
 public:
  WorkService(Coordinator& coordinator, const ShardStore& shards)
      : coordinator_(coordinator), shards_(shards) {}

  grpc::Status Work(grpc::ServerContext* context,
                    grpc::ServerReaderWriter<v1::Task, v1::WorkRequest>* stream) override;
  grpc::Status GetShard(grpc::ServerContext* context, const v1::GetShardRequest* request,
                        grpc::ServerWriter<v1::Chunk>* writer) override;

 private:
  Coordinator& coordinator_;
  const ShardStore& shards_;
};

}  // namespace kgp
