#include "server/service/server.h"

#include <chrono>

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "common/base/text.h"
#include "common/rpc/transport.h"
#include "server/service/run_service.h"
#include "server/service/work_service.h"

namespace kgp {
namespace {

// gRPC would unlink a live server's socket, and take its place.
bool IsLiveUnixSocket(std::string_view address) {
  if (!address.starts_with("unix:")) return false;
  sockaddr_un path{.sun_family = AF_UNIX};
  address.substr(address.find(':') + 1).copy(path.sun_path, sizeof(path.sun_path) - 1);
  const int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (probe < 0) return false;
  const bool is_live = connect(probe, reinterpret_cast<const sockaddr*>(&path), sizeof(path)) == 0;
  close(probe);
  return is_live;
}

}  // namespace

struct Server::Parts {
  ShardStore shards;
  Coordinator coordinator;
  RunService run_service{coordinator, shards};
  WorkService work_service{coordinator, shards};
  std::unique_ptr<grpc::Server> grpc;
};

Server::Server() : parts_(std::make_unique<Parts>()) {}

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const std::string& address) {
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();

  std::unique_ptr<Server> server(new Server);
  Parts& parts = *server->parts_;
  grpc::ServerBuilder builder;
  ConfigureServer(builder);
  int port = 0;
  builder.AddListeningPort(address, grpc::InsecureServerCredentials(), &port);
  builder.RegisterService(&parts.run_service).RegisterService(&parts.work_service);
  if (!IsLiveUnixSocket(address)) parts.grpc = builder.BuildAndStart();
  if (!parts.grpc) {
    return Error(absl::StatusCode::kInternal,
                 "cannot listen on {}: it is in use, or is not an address of this machine",
                 Quoted(address));
  }
  for (const char* service :
       {v1::RunService::service_full_name(), v1::WorkService::service_full_name()}) {
    parts.grpc->GetHealthCheckService()->SetServingStatus(service, true);
  }
  server->address_ = address.ends_with(":0")
                         ? fmt::format("{}:{}", address.substr(0, address.size() - 2), port)
                         : address;
  return server;
}

Server::~Server() {
  if (!parts_->grpc) return;
  // Shutdown cancels the calls, but then waits for their handlers, which must not be asleep.
  parts_->coordinator.Close();
  parts_->grpc->Shutdown(std::chrono::system_clock::now());
}

}  // namespace kgp
