// gRPC settings that both ends must agree on.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace grpc {
class Channel;
class ServerBuilder;
}  // namespace grpc

namespace kgp {

inline constexpr std::string_view kDefaultAddress = "127.0.0.1:50051";

// `address` is HOST:PORT or unix:PATH. Connects on first use.
std::shared_ptr<grpc::Channel> Dial(const std::string& address);

void ConfigureServer(grpc::ServerBuilder& builder);

// Whether only this machine can reach the address.
bool IsLocalAddress(std::string_view address);

}  // namespace kgp
