#include "client/cluster/run_client.h"

#include <chrono>
#include <map>
#include <utility>

#include <grpcpp/channel.h>

#include "common/base/hash.h"
#include "common/data/limits.h"
#include "common/data/shard.h"
#include "common/model/model_file.h"
#include "common/rpc/chunks.h"
#include "common/rpc/transport.h"
#include "kgp/v1/run_service.grpc.pb.h"

namespace kgp {
namespace {

constexpr std::chrono::seconds kConnectTime(3);
// Enough for the largest dataset to be prepared. Streams rely on keepalive pings instead.
constexpr std::chrono::minutes kCallTime(5);

}  // namespace

class RunClient::Connection {
 public:
  using Stub = v1::RunService::Stub;

  Connection(std::string address, const std::shared_ptr<grpc::Channel>& channel)
      : address_(std::move(address)), stub_(channel) {}

  Stub& stub() { return stub_; }

  // Says which server an error came from, unless it is about the request.
  absl::Status Explain(const absl::Status& status) const {
    if (!absl::IsUnavailable(status) && !absl::IsCancelled(status)) return status;
    return Error(absl::StatusCode::kUnavailable, "lost the server at {}: {}", Printable(address_),
                 MessageOf(status));
  }

  template <typename Request, typename Response>
  absl::StatusOr<Response> Call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                             Response*),
                                const Request& request) {
    grpc::ClientContext context;
    context.set_deadline(std::chrono::system_clock::now() + kCallTime);
    Response response;
    KGP_RETURN_IF_ERROR(Explain(FromGrpc((stub_.*method)(&context, request, &response))));
    return response;
  }

  absl::Status PutShard(const std::string& bytes) {
    grpc::ClientContext context;
    v1::PutShardResponse response;
    const auto writer = stub_.PutShard(&context, &response);
    WriteChunks(bytes, *writer);
    writer->WritesDone();
    return Explain(FromGrpc(writer->Finish()));
  }

 private:
  std::string address_;
  Stub stub_;
};

RunClient::RunClient(std::unique_ptr<Connection> connection) : connection_(std::move(connection)) {}

RunClient::~RunClient() = default;

absl::StatusOr<std::unique_ptr<RunClient>> RunClient::Connect(const std::string& address) {
  const std::shared_ptr<grpc::Channel> channel = Dial(address);
  if (!channel->WaitForConnected(std::chrono::system_clock::now() + kConnectTime)) {
    return Error(absl::StatusCode::kUnavailable,
                 "no kgp-server answers at {}. Check --server or KGP_SERVER", Quoted(address));
  }
  return std::unique_ptr<RunClient>(new RunClient(std::make_unique<Connection>(address, channel)));
}

absl::StatusOr<std::string> RunClient::Submit(const v1::RunSpec& spec, const v1::Schema& schema,
                                              const Rows& rows) const {
  v1::SubmitRequest request;
  *request.mutable_spec() = spec;
  *request.mutable_dataset()->mutable_schema() = schema;
  std::map<std::string, std::string> shards;
  for (std::string& bytes : CutIntoShards(rows, RowsThatFit(kDefaultShardBytes, rows.features()))) {
    const std::string address = ContentHash(bytes);
    request.mutable_dataset()->add_shards(address);
    shards[address] = std::move(bytes);
  }

  v1::FindMissingShardsRequest inquiry;
  *inquiry.mutable_shards() = request.dataset().shards();
  KGP_ASSIGN_OR_RETURN(const auto missing,
                       connection_->Call(&Connection::Stub::FindMissingShards, inquiry));
  for (const std::string& address : missing.shards()) {
    KGP_RETURN_IF_ERROR(connection_->PutShard(shards[address]));
  }
  KGP_ASSIGN_OR_RETURN(const auto response, connection_->Call(&Connection::Stub::Submit, request));
  return response.run();
}

absl::StatusOr<v1::RunResult> RunClient::Watch(
    const std::string& run, const std::function<void(const v1::RunEvent&)>& on_event) const {
  grpc::ClientContext context;
  v1::WatchRequest request;
  request.set_run(run);
  const auto reader = connection_->stub().Watch(&context, request);
  v1::RunEvent last;
  for (v1::RunEvent event; reader->Read(&event); last = event) on_event(event);
  KGP_RETURN_IF_ERROR(connection_->Explain(FromGrpc(reader->Finish())));
  if (last.has_result()) return last.result();
  return Error(absl::StatusCode::kInternal, "run {} failed: {}", run, last.failure().cause());
}

absl::Status RunClient::Stop(const std::string& run) const {
  v1::StopRequest request;
  request.set_run(run);
  return connection_->Call(&Connection::Stub::Stop, request).status();
}

absl::StatusOr<ModelFile> RunClient::FetchModel(const std::string& run) const {
  grpc::ClientContext context;
  v1::GetModelRequest request;
  request.set_run(run);
  absl::StatusOr<std::string> bytes =
      Download(context, *connection_->stub().GetModel(&context, request), kMaxModelBytes);
  if (!bytes.ok()) return connection_->Explain(bytes.status());
  KGP_ASSIGN_OR_RETURN(v1::Model model, At("the server's model", DecodeModel(*bytes)));
  return ModelFile{*std::move(bytes), std::move(model)};
}

}  // namespace kgp
