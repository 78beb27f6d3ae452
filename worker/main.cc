#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <memory>
#include <string>

#include <malloc.h>
#include <unistd.h>

#include "common/base/command_line.h"
#include "common/base/files.h"
#include "common/base/hash.h"
#include "common/base/logging.h"
#include "common/base/signals.h"
#include "common/linalg/blas.h"
#include "common/rpc/credential_flags.h"
#include "common/rpc/grpc_log.h"
#include "common/rpc/metrics_endpoint.h"
#include "common/rpc/transport.h"
#include "worker/resource_limits.h"
#include "worker/worker.h"

namespace kgp {
namespace {

constexpr size_t kDefaultCacheMib = 1024;
// A task that takes longer to end is abandoned, since it has been handed back.
constexpr std::chrono::milliseconds kStopTime(500);

struct Flags {
  WorkerOptions worker{.server = std::string(kDefaultAddress)};
  size_t memory_mib = 0;
  // Zero for the default.
  size_t cache_mib = 0;
  std::string metrics_address{kNoMetrics};
  CredentialFiles credentials;
  LogOptions log;
};

Flags DefaultFlags() {
  const ResourceLimits limits = WithinControlGroups(MachineLimits());
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  Flags flags;
  flags.worker.name = fmt::format("{}:{}", host.data(), getpid());
  flags.worker.threads = limits.cores;
  // The rest is for the program itself, and for estimates that fall short.
  flags.memory_mib = (limits.memory_bytes >> 20) * 4 / 5;
  return flags;
}

void AddFlags(CLI::App& app, Flags& flags) {
  app.add_option("--server", flags.worker.server, "HOST:PORT or unix:PATH")->capture_default_str();
  app.add_option("--threads", flags.worker.threads,
                 "Tasks at a time; default: the cores it may use")
      ->check(CLI::Range(1, kMaxThreads));
  app.add_option("--memory-mib", flags.memory_mib,
                 "For tasks and the cache; default: 80% of the memory it may use")
      ->check(CLI::Range(16, 1 << 30));
  app.add_option("--cache-mib", flags.cache_mib,
                 "For shards, up to half of that; default: a quarter, up to 1024")
      ->check(CLI::Range(1, 1 << 20));
  app.add_flag("--overcommit", flags.worker.overcommits,
               "Also try a task that needs more, by itself");
  app.add_option("--name", flags.worker.name, "For logs and lists; default: HOST:PID");
  app.add_option("--metrics-listen", flags.metrics_address,
                 "HOST:PORT for /metrics and /healthz, which need no token")
      ->check(RefuseBadMetricsAddress)
      ->capture_default_str();
  AddLogFlags(app, flags.log);
  AddCredentialFlags(app, Side::kCaller, flags.credentials);
  app.get_option("--token-file")
      ->description("Holds the token; or set KGP_WORKER_TOKEN, KGP_TOKEN_FILE or KGP_TOKEN");
  ReadFlagsFromEnvironment(app, "KGP_WORKER_");
}

absl::Status Work(const Flags& flags) {
  WorkerOptions options = flags.worker;
  const size_t cache_mib = flags.cache_mib > 0 ? std::min(flags.cache_mib, flags.memory_mib / 2)
                                               : std::min(kDefaultCacheMib, flags.memory_mib / 4);
  // A container's limit says nothing of how many others the machine holds. All see one boot id.
  if (const auto boot_id = ReadFile("/proc/sys/kernel/random/boot_id", 100); boot_id.ok()) {
    const size_t host_bytes = MachineLimits().memory_bytes / 5 * 4;
    options.host = ShortHash(*boot_id);
    options.host_task_bytes = host_bytes / 4 * 3;
    if (flags.cache_mib == 0) options.host_cache_bytes = host_bytes / 4;
  }
  options.cache_bytes = cache_mib << 20;
  options.task_bytes = (flags.memory_mib - cache_mib) << 20;
  KGP_ASSIGN_OR_RETURN(options.credentials,
                       CredentialsFor(options.server, flags.credentials, "KGP_WORKER_TOKEN"));

  Worker worker(options);
  std::unique_ptr<MetricsEndpoint> metrics;
  if (flags.metrics_address != kNoMetrics) {
    KGP_ASSIGN_OR_RETURN(metrics,
                         MetricsEndpoint::Start(flags.metrics_address,
                                                std::bind_front(&Worker::WriteMetrics, &worker)));
  }
  Bell ended;
  const SignalWatcher watcher([&] {
    worker.Stop();
    if (!ended.Await(0, kStopTime)) std::quick_exit(kExitDone);
  });
  absl::Status status = worker.Run();
  ended.Ring();
  return status;
}

int WorkerMain(int argc, char** argv) {
  HoldStopSignals();
  PrepareBlas();
  // Each step of tuning frees its matrices and makes new ones, whose pages would be faulted in
  // again.
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  CLI::App app("Evaluates programs for a kgp-server. Start as many as you like.", "kgp-worker");
  Flags flags = DefaultFlags();
  AddFlags(app, flags);
  if (const auto exit_status = ParseCommandLine(app, argc, argv)) return *exit_status;

  StartLogging(app.get_name(), flags.log);
  LogGrpcMessages();
  const absl::Status status = Work(flags);
  if (!status.ok()) Log(LogLevel::kError, "fatal", "{cause}", {{"cause", MessageOf(status)}});
  return ExitStatusOf(status);
}

}  // namespace
}  // namespace kgp

int main(int argc, char** argv) { return kgp::GuardedMain(kgp::WorkerMain, argc, argv); }
