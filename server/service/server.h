#pragma once

#include <memory>
#include <string>

#include "common/base/status.h"

namespace kgp {

// RunService and WorkService, with gRPC's health and reflection services. Serves while it lives.
class Server {
 public:
  // `address` is HOST:PORT or unix:PATH. Port 0 picks a free one.
  static absl::StatusOr<std::unique_ptr<Server>> Start(const std::string& address);

  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  // With the port that was picked.
  const std::string& address() const { return address_; }

 private:
  struct Parts;

  Server();

  std::unique_ptr<Parts> parts_;
  std::string address_;
};

}  // namespace kgp
