#include "common/rpc/grpc_log.h"

#include <mutex>
#include <string>

#ifdef KGP_GRPC_LOGS_THROUGH_ABSEIL
#include <absl/log/globals.h>
#include <absl/log/initialize.h>
#include <absl/log/log_sink_registry.h>
#else
#include <grpc/support/log.h>
#endif

#include "common/base/logging.h"

namespace kgp {
namespace {

void LogGrpcError(const std::string& cause) {
  Log(LogLevel::kWarning, "grpc", "gRPC: {cause}", {{"cause", cause}});
}

#ifdef KGP_GRPC_LOGS_THROUGH_ABSEIL
class GrpcSink : public absl::LogSink {
  void Send(const absl::LogEntry& entry) override {
    LogGrpcError(std::string(entry.text_message()));
  }
};

void TakeOverGrpcLog() {
  absl::InitializeLog();
  absl::SetMinLogLevel(absl::LogSeverityAtLeast::kError);
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kInfinity);
  // gRPC's threads may log until the process ends.
  absl::AddLogSink(new GrpcSink);
}
#else
void TakeOverGrpcLog() {
  gpr_set_log_function([](gpr_log_func_args* entry) { LogGrpcError(entry->message); });
}
#endif

}  // namespace

void LogGrpcMessages() {
  static std::once_flag once;
  std::call_once(once, TakeOverGrpcLog);
}

}  // namespace kgp
