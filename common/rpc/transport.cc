#include "common/rpc/transport.h"

#include <absl/synchronization/mutex.h>
#include <arpa/inet.h>
#include <grpcpp/client_context.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/server_builder.h>
#include <grpcpp/server_context.h>

#include "common/base/text.h"
#include "common/base/version.h"

namespace kgp {
namespace {

// A peer that vanishes without closing its socket is noticed within the sum of these.
constexpr int kPingEveryMs = 10'000;
constexpr int kPingTimeoutMs = 20'000;

constexpr int kFirstRetryMs = 100;
constexpr int kLongestRetryMs = 2000;

// A report on hundreds of islands with long programs may pass gRPC's default of 4 MiB.
constexpr int kMaxAnswerBytes = 64 << 20;

constexpr const char* kTokenKey = "authorization";
constexpr const char* kReleaseKey = "kgp-release";
constexpr const char* kTokenPrefix = "Bearer ";

// Debian builds Abseil with its check for deadlocks on, which each of gRPC's locks then pays for.
void SkipLockChecks() { absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore); }

std::shared_ptr<grpc::ServerCredentials> ServerSecurity(const Credentials& credentials) {
  if (!credentials.uses_tls) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options(
      credentials.authority.empty() ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                                    : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  options.pem_root_certs = credentials.authority;
  options.pem_key_cert_pairs.push_back({credentials.key, credentials.certificate});
  return grpc::SslServerCredentials(options);
}

// Versions that differ only in their last number work together.
std::string Release() { return Version().substr(0, Version().rfind('.')); }

}  // namespace

std::shared_ptr<grpc::Channel> Dial(const std::string& address, const Credentials& credentials) {
  SkipLockChecks();
  grpc::ChannelArguments arguments;
  // Otherwise http_proxy captures even loopback connections.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, kFirstRetryMs);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, kLongestRetryMs);
  // A server in a new container has a new address, and gRPC would wait 30 s to look it up.
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, kLongestRetryMs);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kPingEveryMs);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kPingTimeoutMs);
  // Otherwise pings stop on a quiet stream.
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  arguments.SetMaxReceiveMessageSize(kMaxAnswerBytes);
  const auto security =
      credentials.uses_tls
          ? grpc::SslCredentials({credentials.authority, credentials.key, credentials.certificate})
          : grpc::InsecureChannelCredentials();
  return grpc::CreateCustomChannel(address, security, arguments);
}

void Sign(const Credentials& credentials, grpc::ClientContext& call) {
  const std::string token = TokenToSend(credentials);
  if (!token.empty()) call.AddMetadata(kTokenKey, kTokenPrefix + token);
  call.AddMetadata(kReleaseKey, Release());
}

absl::Status CheckRelease(const grpc::ServerContext& call) {
  const auto found = call.client_metadata().find(kReleaseKey);
  if (found == call.client_metadata().end() || found->second == Release()) return absl::OkStatus();
  return Error(absl::StatusCode::kFailedPrecondition,
               "this is kgp {}, and the server is kgp {}. Run one release on both",
               Quoted(std::string(found->second.begin(), found->second.end())), Quoted(Release()));
}

std::string TokenOf(const grpc::ServerContext& call) {
  const auto found = call.client_metadata().find(kTokenKey);
  if (found == call.client_metadata().end() || !found->second.starts_with(kTokenPrefix)) return "";
  return {found->second.begin() + std::string_view(kTokenPrefix).size(), found->second.end()};
}

void Listen(const std::string& address, const Credentials& credentials,
            grpc::ServerBuilder& builder, int& port) {
  SkipLockChecks();
  builder.AddListeningPort(address, ServerSecurity(credentials), &port);
  // Otherwise two servers share a port in silence.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, kPingEveryMs);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kPingTimeoutMs);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // Otherwise clients' pings earn them "too_many_pings".
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                             kPingEveryMs / 2);
}

bool IsLocalAddress(std::string_view address) {
  if (address.starts_with("unix:")) return true;
  const std::string host(address.substr(0, address.rfind(':')));
  in_addr ipv4{};
  if (inet_pton(AF_INET, host.c_str(), &ipv4) == 1) return ntohl(ipv4.s_addr) >> 24 == 127;
  return host == "localhost" || host == "[::1]";
}

}  // namespace kgp
