#include <thread>

#include <grpcpp/channel.h>
#include <grpcpp/generic/generic_stub.h>

#include "common/base/hash.h"
#include "common/base/version.h"
#include "common/data/limits.h"
#include "common/data/shard.h"
#include "common/rpc/chunks.h"
#include "common/rpc/transport.h"
#include "kgp/v1/run_service.grpc.pb.h"
#include "kgp/v1/work_service.grpc.pb.h"
#include "tests/end_to_end/client_fixture.h"
#include "tests/support/matchers.h"
#include "tests/support/tasks.h"
#include "worker/worker.h"

namespace kgp {
namespace {

// One message each way, as bytes.
absl::StatusOr<std::string> Exchange(const std::shared_ptr<grpc::Channel>& channel,
                                     const std::string& method, const std::string& request,
                                     const std::string& token = "") {
  grpc::ClientContext context;
  Sign({token}, context);
  grpc::Slice slice(request);
  const grpc::ByteBuffer sent(&slice, 1);
  grpc::ByteBuffer received;
  // A callback would run on a thread whose locks ThreadSanitizer cannot see.
  grpc::CompletionQueue queue;
  const auto call = grpc::GenericStub(channel).PrepareUnaryCall(&context, method, sent, &queue);
  call->StartCall();
  grpc::Status status;
  call->Finish(&received, &status, nullptr);
  void* tag = nullptr;
  bool is_done = false;
  EXPECT_TRUE(queue.Next(&tag, &is_done) && is_done);
  KGP_RETURN_IF_ERROR(FromGrpc(status));
  KGP_RETURN_IF_ERROR(FromGrpc(received.DumpToSingleSlice(&slice)));
  return std::string(slice.begin(), slice.end());
}

class ProtocolTest : public ClientFixture {
 protected:
  // Whatever a test has sent, the server carries on.
  void TearDown() override {
    cluster.AddWorker();
    EXPECT_THAT(Client(submit + Words{"--generations", "2", "--force"} + cluster.Flag()),
                ExitsWith(0));
  }

  static v1::WorkRequest Hello(uint64_t worker = 1) {
    v1::WorkRequest request;
    request.mutable_hello()->set_name("by hand");
    request.mutable_hello()->set_worker(worker);
    request.mutable_hello()->set_numerics_version(kNumericsVersion);
    return request;
  }

  absl::StatusOr<std::string> GetShard(const std::string& address) {
    grpc::ClientContext context;
    v1::GetShardRequest request;
    request.set_shard(address);
    return Download(context, *work.GetShard(&context, request), kMaxShardBytes);
  }

  absl::Status Submit(const v1::SubmitRequest& request) {
    grpc::ClientContext context;
    v1::SubmitResponse response;
    return FromGrpc(runs.Submit(&context, request, &response));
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
  for (const char* request : {"", "\x0a\x11kgp.v1.RunService"}) {
    EXPECT_EQ(Exchange(channel, "/grpc.health.v1.Health/Check", request).value(), serving);
  }
  const std::string list_services = "\x3a\x01*";
  EXPECT_THAT(Exchange(channel, "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo",
                       list_services)
                  .value(),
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
  EXPECT_TRUE(GetShard(address).value() == bytes);
}

TEST_F(ProtocolTest, ACorruptShardIsRefused) {
  std::string bytes = CutIntoShards(rows, rows.count()).front();
  v1::SubmitRequest request;
  for (int feature = 0; feature < 3; ++feature)
    request.mutable_dataset()->mutable_schema()->add_features();
  request.mutable_dataset()->add_shards(ContentHash(bytes));
  EXPECT_THAT(Put(bytes.substr(0, 1000)), FailsWith("not a shard"));
  // With one bit of a value flipped, it is still a shard, but not the one that the dataset names.
  bytes[bytes.size() - 8] ^= 1;
  EXPECT_THAT(Put(bytes), IsOk());
  EXPECT_THAT(Submit(request), FailsWith("no shard"));
}

TEST_F(ProtocolTest, TheServerChecksASpecAndItsSizeItself) {
  v1::SubmitRequest request;
  request.mutable_spec()->set_islands(0);
  EXPECT_THAT(Submit(request), FailsWith("islands is 0"));
  request.mutable_spec()->mutable_table()->set_target(std::string(3 << 20, 'y'));
  EXPECT_THAT(Submit(request), FailsWith("the spec is over the limit of 3 MiB"));
  request.mutable_spec()->mutable_table()->set_target(std::string(5 << 20, 'y'));
  EXPECT_THAT(Submit(request), FailsWith("larger than max"));
}

TEST_F(ProtocolTest, ATruncatedModelFileIsRefused) {
  cluster.AddWorker();
  ASSERT_THAT(Client(submit + Words{"--measure", "1"} + cluster.Flag()), ExitsWith(0));
  const std::string model = folder.Read("t-y.kgp");
  folder.Write("cut.kgp", model.substr(0, model.size() - 1));
  EXPECT_THAT(Client({"predict", "cut.kgp", "t.csv"}), ExitsWith(2, "cut short"));
}

TEST_F(ProtocolTest, EveryMethodNeedsTheTokenButHealthNeedsNone) {
  const TestCluster guarded({"--token-file", folder.Write("token", "all"), "--worker-token-file",
                             folder.Write("worker-token", "work")});
  const std::shared_ptr<grpc::Channel> door = Dial(guarded.address());
  EXPECT_THAT(Exchange(door, "/grpc.health.v1.Health/Check", ""), IsOk());
  for (const std::string name :
       {v1::RunService::service_full_name(), v1::WorkService::service_full_name()}) {
    const auto& service =
        *google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(name);
    for (int index = 0; index < service.method_count(); ++index) {
      const std::string method = fmt::format("/{}/{}", name, service.method(index)->name());
      EXPECT_THAT(Exchange(door, method, ""), FailsWith("needs a token")) << method;
      EXPECT_THAT(Exchange(door, method, "", "wrong"), FailsWith("token is wrong")) << method;
      EXPECT_EQ(absl::IsPermissionDenied(Exchange(door, method, "", "work").status()),
                service.name() == "RunService")
          << method;
    }
  }
}

TEST_F(ProtocolTest, ATaskThatKillsWorkersFailsOnlyItsRun) {
  Process client(folder, endless + Words{"--name", "doomed"} + cluster.Flag());
  for (int lost_workers = 0; lost_workers < 5; ++lost_workers) {
    grpc::ClientContext context;
    const auto stream = work.Work(&context);
    v1::WorkRequest request = Hello(1 + lost_workers);
    v1::Task task;
    // It answers until the finishing, where the first fold is fatal.
    while (stream->Write(request) && stream->Read(&task)) {
      if (task.has_width() && task.width().fold().begin() == 0) break;
      if (task.id() == 3) {
        ASSERT_THAT(Client(Words{"stop", "doomed"} + cluster.Flag()), ExitsWith(0));
      }
      *request.mutable_result() = ExecuteFrom(
          task, [this](const std::string& address) { return GetShard(address).value(); });
    }
    context.TryCancel();
    stream->Finish();
  }
  EXPECT_THAT(client.Wait(), ExitsWith(1, "lost with 5 workers"));
}

TEST_F(ProtocolTest, TheWatcherOfAQuietRunHearsFromTheServer) {
  // This worker never answers.
  grpc::ClientContext working;
  const auto stream = work.Work(&working);
  stream->Write(Hello());
  ASSERT_THAT(Client(submit + Words{"--detach", "--name", "quiet"} + cluster.Flag()), ExitsWith(0));

  grpc::ClientContext watching;
  v1::WatchRequest request;
  request.set_run("quiet");
  request.set_first_event(1);
  request.set_with_notices(true);
  const auto reader = runs.Watch(&watching, request);
  v1::RunEvent event;
  ASSERT_TRUE(reader->Read(&event));
  EXPECT_TRUE(event.has_waiting());
  watching.TryCancel();
  working.TryCancel();
}

TEST_F(ProtocolTest, AWorkerOfAnotherNumericsVersionIsRefused) {
  grpc::ClientContext context;
  const auto stream = work.Work(&context);
  v1::WorkRequest request = Hello();
  request.mutable_hello()->set_numerics_version(kNumericsVersion + 1);
  stream->Write(request);
  EXPECT_THAT(FromGrpc(stream->Finish()), FailsWith("numerics version"));
}

TEST_F(ProtocolTest, AWorkerWithNoIdIsRefused) {
  grpc::ClientContext context;
  const auto stream = work.Work(&context);
  stream->Write(Hello(0));
  EXPECT_THAT(FromGrpc(stream->Finish()), FailsWith("has no id"));
}

TEST_F(ProtocolTest, AProgramOfAnotherReleaseIsToldSo) {
  grpc::ClientContext context;
  context.AddMetadata("kgp-release", "99.1");
  v1::FindMissingShardsResponse response;
  EXPECT_THAT(FromGrpc(runs.FindMissingShards(&context, {}, &response)),
              FailsWith("this is kgp \"99.1\", and the server is kgp"));
}

TEST_F(ProtocolTest, AResultOverTheMessageLimitReachesTheServer) {
  // A field that the server skips stands in for a large solution.
  WorkerOptions options;
  options.server = cluster.address();
  options.execute = [](const v1::Task& task, const TaskInputs& inputs) {
    v1::TaskResult result = Execute(task, inputs);
    v1::TaskResult::GetReflection()->MutableUnknownFields(&result)->AddLengthDelimited(
        1000, std::string(5 << 20, 'x'));
    return result;
  };
  Worker worker(options);
  const std::jthread thread([&worker] { worker.Run().IgnoreError(); });
  const Words fit =
      Words{"submit", "t.csv", "--measure", "(ridge 0.1 (decay (sum (gap rank))))", "--out"};
  EXPECT_THAT(Client(fit + Words{"large.kgp"} + cluster.Flag()), ExitsWith(0));
  worker.Stop();
  ASSERT_THAT(Client(fit + Words{"small.kgp"}), ExitsWith(0));
  EXPECT_TRUE(folder.Read("large.kgp") == folder.Read("small.kgp"));
}

}  // namespace
}  // namespace kgp
