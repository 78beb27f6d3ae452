#include "client/cluster/run_client.h"

#include <algorithm>
#include <utility>

#include "client/cluster/connection.h"
#include "common/base/hash.h"
#include "common/base/random.h"
#include "common/data/limits.h"
#include "common/data/shard.h"
#include "common/expr/parse.h"
#include "common/model/model_file.h"
#include "common/rpc/chunks.h"

namespace kgp {
namespace {

using Stub = Connection::Stub;

// Deleting another run may free a shard between its upload and the submission.
constexpr int kMostUploads = 3;

std::string NewRequestId() {
  return fmt::format("{:016x}{:016x}", UnseededNumber(), UnseededNumber());
}

template <typename Request>
Request About(const std::string& run) {
  Request request;
  request.set_run(run);
  return request;
}

absl::Status CheckResult(const v1::RunResult& result) {
  return At("the server's result", ParseProgram(result.summary().fit().measure()).status());
}

// For a run that the caller knows to have existed.
absl::Status OrDeleted(const absl::Status& status, const std::string& run) {
  if (!absl::IsNotFound(status)) return status;
  return Error(absl::StatusCode::kFailedPrecondition, "run {} was deleted", run);
}

}  // namespace

RunClient::RunClient(std::unique_ptr<Connection> connection) : connection_(std::move(connection)) {}

RunClient::~RunClient() = default;

absl::StatusOr<std::unique_ptr<RunClient>> RunClient::Connect(const std::string& address,
                                                              const Credentials& credentials,
                                                              const Redial& redial) {
  auto connection = std::make_unique<Connection>(address, credentials, redial);
  KGP_RETURN_IF_ERROR(connection->AwaitServer());
  return std::unique_ptr<RunClient>(new RunClient(std::move(connection)));
}

absl::Status RunClient::Upload(const v1::Dataset& dataset,
                               const std::vector<std::string>& shards) const {
  v1::FindMissingShardsRequest inquiry;
  *inquiry.mutable_shards() = dataset.shards();
  KGP_ASSIGN_OR_RETURN(const auto missing, connection_->Call(&Stub::FindMissingShards, inquiry));
  for (int index = 0; index < dataset.shards_size(); ++index) {
    if (std::ranges::count(missing.shards(), dataset.shards(index)) == 0) continue;
    v1::PutShardResponse response;
    KGP_RETURN_IF_ERROR(connection_->Persist([&](grpc::ClientContext& context) {
      const auto writer = connection_->stub().PutShard(&context, &response);
      WriteChunks(shards[index], *writer);
      writer->WritesDone();
      return FromGrpc(writer->Finish());
    }));
    if (response.shard() != dataset.shards(index)) {
      return absl::DataLossError("a shard was corrupted on its way to the server");
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> RunClient::Submit(const v1::RunSpec& spec, const v1::Schema& schema,
                                              const Rows& rows, const RunLabels& labels,
                                              const v1::Origins& origins) const {
  v1::SubmitRequest request;
  *request.mutable_spec() = spec;
  request.set_is_spec_resolved(true);
  request.set_name(labels.name);
  request.set_owner(labels.owner);
  request.set_request_id(labels.request_id.empty() ? NewRequestId() : labels.request_id);
  *request.mutable_dataset()->mutable_schema() = schema;
  const std::vector<std::string> shards =
      CutIntoShards(rows, RowsThatFit(kDefaultShardBytes, rows.features()), origins);
  for (const std::string& bytes : shards) request.mutable_dataset()->add_shards(ContentHash(bytes));

  for (int upload = 1;; ++upload) {
    KGP_RETURN_IF_ERROR(Upload(request.dataset(), shards));
    const auto response = connection_->Call(&Stub::Submit, request);
    if (response.ok()) return response->run();
    if (!absl::IsNotFound(response.status()) || upload == kMostUploads) return response.status();
  }
}

absl::Status RunClient::ReadEvents(v1::WatchRequest request, const OnEvent& on_event) const {
  return connection_->Persist([&](grpc::ClientContext& context) {
    const auto reader = connection_->stub().Watch(&context, request);
    for (v1::RunEvent event; reader->Read(&event);) {
      connection_->NoteAnswer();
      if (!event.has_waiting() && !event.has_progress())
        request.set_first_event(request.first_event() + 1);
      on_event(event);
    }
    return OrDeleted(FromGrpc(reader->Finish()), request.run());
  });
}

absl::StatusOr<v1::RunResult> RunClient::Watch(const std::string& run, const OnEvent& on_event,
                                               uint32_t first_event) const {
  auto request = About<v1::WatchRequest>(run);
  request.set_first_event(first_event);
  request.set_with_notices(true);
  request.set_with_progress(true);
  v1::RunEvent outcome;
  KGP_RETURN_IF_ERROR(ReadEvents(request, [&](const v1::RunEvent& event) {
    if (event.has_result() || event.has_failure()) outcome = event;
    on_event(event);
  }));
  if (outcome.has_result()) {
    KGP_RETURN_IF_ERROR(CheckResult(outcome.result()));
    return outcome.result();
  }
  return Error(absl::StatusCode::kInternal, "run {} failed: {}", run, outcome.failure().cause());
}

absl::Status RunClient::History(const std::string& run, const OnEvent& on_event) const {
  auto request = About<v1::WatchRequest>(run);
  request.set_past_only(true);
  return ReadEvents(request, on_event);
}

absl::Status RunClient::Stop(const std::string& run) const {
  return connection_->Call(&Stub::Stop, About<v1::StopRequest>(run)).status();
}

absl::StatusOr<uint32_t> RunClient::Resume(const std::string& run, uint32_t more_generations,
                                           std::optional<double> time_limit) const {
  auto request = About<v1::ResumeRequest>(run);
  request.set_more_generations(more_generations);
  if (time_limit) request.set_time_limit(*time_limit);
  request.set_request_id(NewRequestId());
  KGP_ASSIGN_OR_RETURN(const auto response, connection_->Call(&Stub::Resume, request));
  return response.first_event();
}

absl::Status RunClient::Delete(const std::string& run, bool force) const {
  auto request = About<v1::DeleteRequest>(run);
  request.set_force(force);
  const absl::Status status = connection_->Call(&Stub::Delete, request).status();
  return absl::IsNotFound(status) ? absl::OkStatus() : status;
}

absl::StatusOr<v1::RunInfo> RunClient::Find(const std::string& run) const {
  auto request = About<v1::GetRunRequest>(run);
  request.set_info_only(true);
  KGP_ASSIGN_OR_RETURN(const auto response, connection_->Call(&Stub::GetRun, request));
  return response.info();
}

absl::StatusOr<v1::GetRunResponse> RunClient::Describe(const std::string& run) const {
  KGP_ASSIGN_OR_RETURN(v1::GetRunResponse response,
                       connection_->Call(&Stub::GetRun, About<v1::GetRunRequest>(run)));
  if (response.has_result()) KGP_RETURN_IF_ERROR(CheckResult(response.result()));
  return response;
}

absl::StatusOr<std::vector<v1::RunInfo>> RunClient::Runs() const {
  return connection_->Collect(&Stub::ListRuns, v1::ListRunsRequest());
}

absl::StatusOr<std::vector<v1::WorkerInfo>> RunClient::Workers() const {
  return connection_->Collect(&Stub::ListWorkers, v1::ListWorkersRequest());
}

absl::StatusOr<std::vector<v1::PopulationMember>> RunClient::Population(
    const std::string& run) const {
  return connection_->Collect(&Stub::GetPopulation, About<v1::GetPopulationRequest>(run));
}

absl::StatusOr<ModelFile> RunClient::FetchModel(const std::string& run) const {
  ModelFile file;
  KGP_RETURN_IF_ERROR(connection_->Persist([&](grpc::ClientContext& context) {
    const auto reader = connection_->stub().GetModel(&context, About<v1::GetModelRequest>(run));
    absl::StatusOr<std::string> bytes = Download(context, *reader, kMaxModelBytes);
    if (!bytes.ok()) return OrDeleted(bytes.status(), run);
    file.bytes = *std::move(bytes);
    return absl::OkStatus();
  }));
  KGP_ASSIGN_OR_RETURN(file.model, At("the server's model", DecodeModel(file.bytes)));
  return file;
}

}  // namespace kgp
