#include <future>

#include <grpcpp/channel.h>
#include <grpcpp/generic/generic_stub.h>

#include "common/base/hash.h"
#include "common/base/version.h"
#include "common/data/shard.h"
#include "common/rpc/chunks.h"
#include "common/rpc/transport.h"
#include "kgp/v1/run_service.grpc.pb.h"
#include "kgp/v1/work_service.grpc.pb.h"
#include "tests/support/fixtures.h"
#include "tests/support/matchers.h"
#include "tests/support/processes.h"

namespace kgp {
namespace {

class ProtocolTest : public testing::Test {
 protected:
  // One message each way, as bytes, for the services that gRPC itself provides.
  std::string Exchange(const std::string& method, const std::string& request) {
    grpc::ClientContext context;
    grpc::Slice slice(request);
    const grpc::ByteBuffer sent(&slice, 1);
    grpc::ByteBuffer received;
    std::promise<grpc::Status> done;
    grpc::GenericStub(channel).UnaryCall(
        &context, method, {}, &sent, &received,
        [&done](const grpc::Status& status) { done.set_value(status); });
    EXPECT_THAT(FromGrpc(done.get_future().get()), IsOk());
    EXPECT_TRUE(received.DumpToSingleSlice(&slice).ok());
    return {slice.begin(), slice.end()};
  }

  absl::StatusOr<std::string> Put(const std::string& bytes) {
    grpc::ClientContext context;
    v1::PutShardResponse response;
    const auto writer = runs.PutShard(&context, &response);
    WriteChunks(bytes, *writer);
    writer->WritesDone();
    KGP_RETURN_IF_ERROR(FromGrpc(writer->Finish()));
    return response.shard();
  }

  int CountMissing(const std::string& address) {
    grpc::ClientContext context;
    v1::FindMissingShardsRequest request;
    request.add_shards(address);
    v1::FindMissingShardsResponse response;
    EXPECT_TRUE(runs.FindMissingShards(&context, request, &response).ok());
    return response.shards_size();
  }

  TestCluster cluster;
  std::shared_ptr<grpc::Channel> channel = Dial(cluster.address());
  v1::RunService::Stub runs{channel};
  v1::WorkService::Stub work{channel};
};

TEST_F(ProtocolTest, HealthAndReflectionAnswer) {
  const std::string serving = "\x08\x01";
  EXPECT_EQ(Exchange("/grpc.health.v1.Health/Check", ""), serving);
  EXPECT_EQ(Exchange("/grpc.health.v1.Health/Check", "\x0a\x11kgp.v1.RunService"), serving);
  const std::string list_services = "\x3a\x01*";
  EXPECT_THAT(
      Exchange("/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo", list_services),
      testing::AllOf(testing::HasSubstr("kgp.v1.RunService"),
                     testing::HasSubstr("kgp.v1.WorkService")));
}

TEST_F(ProtocolTest, AShardOverTheMessageLimitTravelsBothWays) {
  const std::string bytes = CutIntoShards(RandomRows(50'000, 25, 1), 50'000).front();
  ASSERT_GT(bytes.size(), size_t{4} << 20);
  const std::string address = ContentHash(bytes);
  EXPECT_EQ(CountMissing(address), 1);
  EXPECT_EQ(Put(bytes).value(), address);
  EXPECT_EQ(CountMissing(address), 0);

  grpc::ClientContext context;
  v1::GetShardRequest request;
  request.set_shard(address);
  EXPECT_TRUE(Download(context, *work.GetShard(&context, request), bytes.size()).value() == bytes);
  EXPECT_THAT(Put(bytes.substr(0, 1000)), FailsWith("not a shard"));
}

TEST_F(ProtocolTest, TheServerChecksASpecItself) {
  grpc::ClientContext context;
  v1::SubmitRequest request;
  request.mutable_spec()->set_islands(0);
  v1::SubmitResponse response;
  EXPECT_THAT(FromGrpc(runs.Submit(&context, request, &response)), FailsWith("islands is 0"));
}

TEST_F(ProtocolTest, AWorkerOfAnotherNumericsVersionIsRefused) {
  grpc::ClientContext context;
  const auto stream = work.Work(&context);
  v1::WorkRequest request;
  request.mutable_hello()->set_numerics_version(kNumericsVersion + 1);
  stream->Write(request);
  EXPECT_THAT(FromGrpc(stream->Finish()), FailsWith("numerics version"));
}

}  // namespace
}  // namespace kgp
