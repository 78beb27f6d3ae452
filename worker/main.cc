#include <array>
#include <string>

#include <oneapi/tbb/info.h>
#include <unistd.h>

#include "common/base/command_line.h"
#include "common/base/logging.h"
#include "common/base/signals.h"
#include "common/rpc/transport.h"
#include "worker/worker.h"

namespace kgp {
namespace {

std::string DefaultName() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return fmt::format("{}:{}", host.data(), getpid());
}

int WorkerMain(int argc, char** argv) {
  HoldStopSignals();
  WorkerOptions options{.server = std::string(kDefaultAddress),
                        .name = DefaultName(),
                        .threads = static_cast<size_t>(tbb::info::default_concurrency())};
  size_t cache_mib = 1024;
  std::string log_level = "info";

  CLI::App app("Evaluates programs for a kgp-server. Start as many as you like.", "kgp-worker");
  app.add_option("--server", options.server, "HOST:PORT or unix:PATH")->capture_default_str();
  app.add_option("--threads", options.threads, "Tasks at a time; default: all cores")
      ->check(CLI::Range(1, kMaxThreads));
  app.add_option("--cache-mib", cache_mib, "Memory for shards")
      ->check(CLI::Range(1, 1 << 20))
      ->capture_default_str();
  app.add_option("--name", options.name, "For the server's log; default: HOST:PID");
  AddLogLevelFlag(app, log_level);
  ReadFlagsFromEnvironment(app, "KGP_WORKER_");
  if (const auto exit_status = ParseCommandLine(app, argc, argv)) return *exit_status;
  options.cache_bytes = cache_mib << 20;

  StartLogging(app.get_name(), log_level);
  Worker worker(options);
  const SignalWatcher watcher([&worker] { worker.Stop(); });
  const absl::Status status = worker.Run();
  if (!status.ok()) Log(LogLevel::kError, "{}", MessageOf(status));
  return ExitStatusOf(status);
}

}  // namespace
}  // namespace kgp

int main(int argc, char** argv) { return kgp::GuardedMain(kgp::WorkerMain, argc, argv); }
