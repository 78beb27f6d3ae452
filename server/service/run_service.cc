#include "server/service/run_service.h"

#include <chrono>
#include <ctime>
#include <optional>
#include <utility>

#include "common/data/limits.h"
#include "common/data/shard.h"
#include "common/rpc/chunks.h"
#include "common/rpc/status.h"
#include "common/rpc/transport.h"

namespace kgp {
namespace {

// How often a quiet watch checks on its caller, and on what its run is waiting for.
constexpr std::chrono::milliseconds kWatchPatience(250);
// A wait that ends sooner, as when a worker is just starting, is not worth a notice.
constexpr std::chrono::seconds kLeastNoticedWait(1);

template <typename Message>
absl::Status SendAll(const std::vector<Message>& messages, grpc::ServerWriter<Message>& writer) {
  for (const Message& message : messages) {
    if (!writer.Write(message)) return absl::CancelledError();
  }
  return absl::OkStatus();
}

// Tells a watcher what its run is waiting for, and then of each change. The first notice goes out
// even if it is empty, so that the watcher of a quiet run knows that it has reached the server.
class Notices {
 public:
  void Update(const std::string& waiting_for, grpc::ServerWriter<v1::RunEvent>& writer) {
    const Time now = std::chrono::steady_clock::now();
    if (waiting_for != std::exchange(seen_, waiting_for)) since_ = now;
    if (seen_ == sent_ || (!seen_.empty() && now - since_ < kLeastNoticedWait)) return;
    v1::RunEvent notice;
    notice.mutable_waiting()->set_what(seen_);
    sent_ = seen_;
    writer.Write(notice);
  }

 private:
  std::string seen_;
  std::optional<std::string> sent_;
  Time since_;
};

class ProgressNotices {
 public:
  void Update(const v1::RunProgress& progress, grpc::ServerWriter<v1::RunEvent>& writer) {
    const Time now = std::chrono::steady_clock::now();
    const bool is_news = progress.phase() != sent_.phase() ||
                         progress.has_seconds_left() != sent_.has_seconds_left();
    if (progress.phase().empty() || (!is_news && now - sent_at_ < std::chrono::seconds(1))) return;
    sent_ = progress;
    sent_at_ = now;
    v1::RunEvent notice;
    *notice.mutable_progress() = progress;
    writer.Write(notice);
  }

 private:
  v1::RunProgress sent_;
  Time sent_at_;
};

}  // namespace

grpc::Status RunService::Serve(const grpc::ServerContext* context,
                               const std::function<absl::Status()>& handle) const {
  const absl::Status admission = authenticator_.Admit(*context, Authenticator::Service::kRun);
  return ToGrpc(admission.ok() ? handle() : admission);
}

grpc::Status RunService::FindMissingShards(grpc::ServerContext* context,
                                           const v1::FindMissingShardsRequest* request,
                                           v1::FindMissingShardsResponse* response) {
  return Serve(context, [&] {
    if (std::cmp_greater(request->shards_size(), kMaxShards)) {
      return BadInput("the request is over the limit of {}", Counted(kMaxShards, "shard"));
    }
    // A corrupt copy counts as missing, so the upload repairs it.
    for (const std::string& address : request->shards()) {
      if (!uploads_.Get(address).ok()) response->add_shards(address);
    }
    return absl::OkStatus();
  });
}

grpc::Status RunService::PutShard(grpc::ServerContext* context,
                                  grpc::ServerReader<v1::Chunk>* reader,
                                  v1::PutShardResponse* response) {
  return Serve(context, [&] {
    KGP_ASSIGN_OR_RETURN(const std::string bytes, ReadChunks(*reader, kMaxShardBytes));
    KGP_RETURN_IF_ERROR(DecodeShard(bytes).status());
    KGP_ASSIGN_OR_RETURN(*response->mutable_shard(), uploads_.Put(bytes, std::time(nullptr)));
    return absl::OkStatus();
  });
}

grpc::Status RunService::Submit(grpc::ServerContext* context, const v1::SubmitRequest* request,
                                v1::SubmitResponse* response) {
  return Serve(context, [&] {
    KGP_ASSIGN_OR_RETURN(*response->mutable_run(), keeper_.Submit(*request, std::time(nullptr)));
    return absl::OkStatus();
  });
}

grpc::Status RunService::Watch(grpc::ServerContext* context, const v1::WatchRequest* request,
                               grpc::ServerWriter<v1::RunEvent>* writer) {
  return Serve(context, [&] { return SendEvents(*context, *request, *writer); });
}

absl::Status RunService::SendEvents(grpc::ServerContext& context, const v1::WatchRequest& request,
                                    grpc::ServerWriter<v1::RunEvent>& writer) {
  std::string run = request.run();
  uint32_t next_event = request.first_event();
  Notices notices;
  ProgressNotices progress_notices;
  while (!context.IsCancelled() && !coordinator_.is_closed()) {
    const uint64_t saves = keeper_.saved().rings();
    KGP_ASSIGN_OR_RETURN(const RunReader::News news, reader_.NewsOf(run, next_event));
    // A name may pass to another run.
    run = news.run;
    KGP_RETURN_IF_ERROR(SendAll(news.events, writer));
    next_event += static_cast<uint32_t>(news.events.size());
    if (!news.is_complete) continue;
    if (news.has_ended || request.past_only()) return absl::OkStatus();
    if (request.with_notices()) notices.Update(news.waiting_for, writer);
    if (request.with_progress() && news.waiting_for.empty())
      progress_notices.Update(news.progress, writer);
    keeper_.saved().Await(saves, kWatchPatience);
  }
  return absl::UnavailableError("it is shutting down");
}

grpc::Status RunService::Stop(grpc::ServerContext* context, const v1::StopRequest* request,
                              v1::StopResponse* /*response*/) {
  return Serve(context, [&] { return keeper_.Stop(request->run()); });
}

grpc::Status RunService::GetModel(grpc::ServerContext* context, const v1::GetModelRequest* request,
                                  grpc::ServerWriter<v1::Chunk>* writer) {
  return Serve(context, [&] {
    KGP_ASSIGN_OR_RETURN(const std::string model, reader_.Model(request->run()));
    WriteChunks(model, *writer);
    return absl::OkStatus();
  });
}

grpc::Status RunService::Resume(grpc::ServerContext* context, const v1::ResumeRequest* request,
                                v1::ResumeResponse* response) {
  return Serve(context, [&] {
    KGP_ASSIGN_OR_RETURN(const uint32_t first_event, keeper_.Resume(*request));
    response->set_first_event(first_event);
    return absl::OkStatus();
  });
}

grpc::Status RunService::Delete(grpc::ServerContext* context, const v1::DeleteRequest* request,
                                v1::DeleteResponse* /*response*/) {
  return Serve(context, [&] { return keeper_.Delete(*request); });
}

grpc::Status RunService::GetRun(grpc::ServerContext* context, const v1::GetRunRequest* request,
                                v1::GetRunResponse* response) {
  return Serve(context, [&] {
    KGP_ASSIGN_OR_RETURN(*response, reader_.Describe(request->run(), request->info_only()));
    return absl::OkStatus();
  });
}

grpc::Status RunService::ListRuns(grpc::ServerContext* context,
                                  const v1::ListRunsRequest* /*request*/,
                                  grpc::ServerWriter<v1::RunInfo>* writer) {
  return Serve(context, [&] {
    KGP_ASSIGN_OR_RETURN(const std::vector<v1::RunInfo> runs, reader_.List());
    return SendAll(runs, *writer);
  });
}

grpc::Status RunService::ListWorkers(grpc::ServerContext* context,
                                     const v1::ListWorkersRequest* /*request*/,
                                     grpc::ServerWriter<v1::WorkerInfo>* writer) {
  return Serve(context, [&] { return SendAll(coordinator_.Workers(), *writer); });
}

grpc::Status RunService::GetPopulation(grpc::ServerContext* context,
                                       const v1::GetPopulationRequest* request,
                                       grpc::ServerWriter<v1::PopulationMember>* writer) {
  return Serve(context, [&] {
    KGP_ASSIGN_OR_RETURN(const auto members, reader_.Population(request->run()));
    return SendAll(members, *writer);
  });
}

}  // namespace kgp
