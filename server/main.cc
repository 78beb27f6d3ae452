#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <string>

#include <malloc.h>

#include "common/base/command_line.h"
#include "common/base/logging.h"
#include "common/base/signals.h"
#include "common/base/state_home.h"
#include "common/rpc/credential_flags.h"
#include "common/rpc/grpc_log.h"
#include "common/rpc/metrics_endpoint.h"
#include "common/rpc/transport.h"
#include "server/monitor/dashboard.h"
#include "server/service/server.h"

namespace kgp {
namespace {

constexpr const char* kDefaultMetricsAddress = "127.0.0.1:9464";

struct Flags {
  ServerOptions server{.address = std::string(kDefaultAddress)};
  double lease_seconds = std::chrono::duration<double>(kDefaultLeaseTime).count();
  CredentialFiles credentials;
  std::string worker_token_file;
  bool creates_tokens = false;
  bool insecure = false;
  // Empty for the default.
  std::string metrics_address;
  LogOptions log;
};

void AddFlags(CLI::App& app, Flags& flags) {
  app.add_option("--listen", flags.server.address, "HOST:PORT or unix:PATH")->capture_default_str();
  app.add_option("--state-dir", flags.server.state_folder,
                 "Keeps runs, data and models; default: ~/.local/state/kgp/server")
      ->type_name("DIR")
      ->check(RefuseEmpty);
  app.add_option("--max-active-runs", flags.server.limits.active_runs,
                 "Runs that are in memory and share the workers; with 0, none goes on")
      ->check(CLI::Range(0, 1000))
      ->capture_default_str();
  app.add_option("--max-queued-runs", flags.server.limits.queued_runs,
                 "Runs that wait behind those")
      ->check(CLI::Range(0, 100'000))
      ->capture_default_str();
  app.add_option("--lease-seconds", flags.lease_seconds, "How long a silent worker keeps a task")
      ->check(CLI::Range(0.1, 3600.0))
      ->capture_default_str();
  app.add_option("--metrics-listen", flags.metrics_address,
                 "HOST:PORT for /metrics and /healthz, which need no token; or off")
      ->check(RefuseBadMetricsAddress)
      ->default_str(kDefaultMetricsAddress);
  app.add_option("--grafana-url", flags.server.dashboards.grafana_url,
                 "Where users' browsers find Grafana, for links to the runs' dashboards")
      ->type_name("URL")
      ->check(RefuseBadGrafanaUrl);
  app.add_option("--metrics-retention-days", flags.server.dashboards.retention_days,
                 "How long Prometheus keeps samples; older runs get no link")
      ->check(CLI::Range(1, 36'500))
      ->capture_default_str();
  // For a local run's private server.
  app.add_flag("--state-is-temporary", flags.server.is_state_temporary)->group("");
  AddLogFlags(app, flags.log);
  AddCredentialFlags(app, Side::kServer, flags.credentials);
  app.get_option("--token-file")
      ->description("Or set KGP_SERVER_TOKEN or KGP_TOKEN; default: ~/.local/state/kgp/token");
  app.add_option("--worker-token-file", flags.worker_token_file,
                 "Holds a token that only workers can use; or set KGP_WORKER_TOKEN")
      ->type_name("FILE")
      ->check(RefuseEmpty)
      ->group("Access");
  app.add_flag("--create-tokens", flags.creates_tokens,
               "Write a random token to each of the two files that does not exist")
      ->group("Access");
  app.add_flag("--insecure", flags.insecure, "If no token is given, let anyone in")
      ->group("Access");
  ReadFlagsFromEnvironment(app, "KGP_SERVER_");
}

absl::Status CheckAccess(const ServerOptions& options, bool insecure) {
  const Credentials& credentials = options.credentials;
  if (credentials.uses_tls && credentials.certificate.empty()) {
    return BadInput("--tls-ca needs --tls-cert and --tls-key, for the server's own certificate");
  }
  if (!options.worker_token.empty() &&
      (credentials.token.empty() || credentials.token == options.worker_token)) {
    return BadInput(
        "a worker token needs a different token for clients, in KGP_TOKEN or --token-file");
  }
  if (IsLocalAddress(options.address)) return absl::OkStatus();
  if (credentials.token.empty() && !insecure) {
    return BadInput(
        "with no token, anyone who can reach {} could read the data and submit runs. Set "
        "KGP_TOKEN, "
        "listen on 127.0.0.1, or pass --insecure on a network that you trust",
        options.address);
  }
  if (!credentials.uses_tls) {
    Log(LogLevel::kWarning, "no_tls", "without --tls-cert, rows and tokens travel unencrypted");
  }
  return absl::OkStatus();
}

absl::Status CreateTokens(const Flags& flags) {
  const char* variable = std::getenv("KGP_TOKEN_FILE");
  const std::string path =
      flags.credentials.token.empty() && variable != nullptr ? variable : flags.credentials.token;
  if (path.empty()) return BadInput("--create-tokens needs --token-file, for where to write");
  KGP_RETURN_IF_ERROR(CreateTokenIfAbsent(path, Readers::kGroup));
  return flags.worker_token_file.empty()
             ? absl::OkStatus()
             : CreateTokenIfAbsent(flags.worker_token_file, Readers::kGroup);
}

absl::Status Serve(const Flags& flags) {
  // CLI11's range lets NaN through.
  if (std::isnan(flags.lease_seconds)) return BadInput("--lease-seconds is not a number");
  ServerOptions options = flags.server;
  options.lease_time =
      std::chrono::ceil<Duration>(std::chrono::duration<double>(flags.lease_seconds));
  // Several servers may share a machine, and only one of them can have the default port.
  options.needs_metrics = !flags.metrics_address.empty();
  if (flags.metrics_address != kNoMetrics) {
    options.metrics_address =
        options.needs_metrics ? flags.metrics_address : kDefaultMetricsAddress;
  }
  if (flags.creates_tokens) KGP_RETURN_IF_ERROR(CreateTokens(flags));
  KGP_ASSIGN_OR_RETURN(options.credentials, ReadCredentials(flags.credentials, "KGP_SERVER_TOKEN"));
  KGP_ASSIGN_OR_RETURN(options.worker_token,
                       ReadToken(flags.worker_token_file, "KGP_WORKER_TOKEN"));
  KGP_RETURN_IF_ERROR(CheckAccess(options, flags.insecure));
  // Loopback is open to every user of the machine.
  if (options.credentials.token.empty() && !flags.insecure) {
    KGP_ASSIGN_OR_RETURN(options.credentials.token, OwnToken());
  }
  if (options.state_folder.empty()) {
    KGP_ASSIGN_OR_RETURN(const std::filesystem::path home, StateHome());
    options.state_folder = home / "server";
  }

  KGP_ASSIGN_OR_RETURN(const auto server, Server::Start(options));
  Log(LogLevel::kInfo, "listening", "listening on {address}", {{"address", server->address()}});
  const Credentials& credentials = options.credentials;
  Log(LogLevel::kInfo, "access", "token: {token}; TLS: {tls}",
      {{"token", credentials.token.empty() ? "none" : "required"},
       {"tls", credentials.authority.empty() ? (credentials.uses_tls ? "on" : "off") : "mutual"}});
  Log(LogLevel::kInfo, "state", "keeping runs in {folder}",
      {{"folder", Printable(options.state_folder)}});
  AwaitStopSignal();
  KGP_RETURN_IF_ERROR(At("cannot save the runs' last steps", server->Shutdown()));
  Log(LogLevel::kInfo, "stopped", "stopped");
  return absl::OkStatus();
}

int ServerMain(int argc, char** argv) {
  HoldStopSignals();
  // glibc would make eight arenas for each core, and each keeps some freed memory even after
  // malloc_trim. With only one, threads that breed wait for each other.
  if (std::getenv("MALLOC_ARENA_MAX") == nullptr) mallopt(M_ARENA_MAX, 4);
  // A limit on file sizes should fail a write, as a full disk does, and not end the process.
  std::signal(SIGXFSZ, SIG_IGN);
  CLI::App app("Holds kgp's runs, breeds their programs, and hands tasks to workers.",
               "kgp-server");
  Flags flags;
  AddFlags(app, flags);
  if (const auto exit_status = ParseCommandLine(app, argc, argv)) return *exit_status;

  StartLogging(app.get_name(), flags.log);
  LogGrpcMessages();
  const absl::Status status = Serve(flags);
  if (!status.ok()) Log(LogLevel::kError, "fatal", "{cause}", {{"cause", MessageOf(status)}});
  return ExitStatusOf(status);
}

}  // namespace
}  // namespace kgp

int main(int argc, char** argv) { return kgp::GuardedMain(kgp::ServerMain, argc, argv); }
