// Abseil and gRPC number their codes alike.
#pragma once

#include <grpcpp/support/status.h>

#include "common/base/status.h"

namespace kgp {

inline grpc::Status ToGrpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()), MessageOf(status)};
}

inline absl::Status FromGrpc(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

}  // namespace kgp
