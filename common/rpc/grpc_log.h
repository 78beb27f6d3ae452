#pragma once

namespace kgp {

// Sends the errors that gRPC would print to kgp's log.
void LogGrpcMessages();

}  // namespace kgp
