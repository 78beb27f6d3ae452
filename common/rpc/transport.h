// gRPC settings that both ends must agree on.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "common/rpc/credentials.h"

namespace grpc {
class Channel;
class ClientContext;
class ServerBuilder;
class ServerContext;
}  // namespace grpc

namespace kgp {

inline constexpr std::string_view kDefaultAddress = "127.0.0.1:50051";

// `address` is HOST:PORT or unix:PATH. Connects on first use.
std::shared_ptr<grpc::Channel> Dial(const std::string& address,
                                    const Credentials& credentials = {});

// Adds the token, if there is one. gRPC's own call credentials would work over TLS only.
void Sign(const Credentials& credentials, grpc::ClientContext& call);

// kgp's own programs name their release in each call that they sign, and it must be the server's.
// Other callers of RunService need not.
absl::Status CheckRelease(const grpc::ServerContext& call);

// Empty if the caller sent none.
std::string TokenOf(const grpc::ServerContext& call);

// Building the server sets `port`. With an authority, each caller needs a certificate from it.
void Listen(const std::string& address, const Credentials& credentials,
            grpc::ServerBuilder& builder, int& port);

// Whether only this machine can reach the address.
bool IsLocalAddress(std::string_view address);

}  // namespace kgp
