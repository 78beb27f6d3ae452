#include <string>

#include "common/base/command_line.h"
#include "common/base/logging.h"
#include "common/base/signals.h"
#include "common/rpc/transport.h"
#include "server/service/server.h"

namespace kgp {
namespace {

int Serve(const std::string& address, bool insecure) {
  if (!insecure && !IsLocalAddress(address)) {
    Log(LogLevel::kError,
        "anyone who can reach {} could read the data and submit runs. Listen on 127.0.0.1, or pass "
        "--insecure on a network that you trust",
        address);
    return kExitBadInput;
  }
  const auto server = Server::Start(address);
  if (!server.ok()) {
    Log(LogLevel::kError, "{}", MessageOf(server.status()));
    return kExitFailed;
  }
  Log(LogLevel::kInfo, "listening on {}", (*server)->address());
  AwaitStopSignal();
  return kExitDone;
}

int ServerMain(int argc, char** argv) {
  HoldStopSignals();
  std::string address(kDefaultAddress);
  bool insecure = false;
  std::string log_level = "info";

  CLI::App app("Holds kgp's runs, breeds their programs, and hands tasks to workers.",
               "kgp-server");
  app.add_option("--listen", address, "HOST:PORT or unix:PATH")->capture_default_str();
  app.add_flag("--insecure", insecure, "Allow an address that other machines can reach");
  AddLogLevelFlag(app, log_level);
  ReadFlagsFromEnvironment(app, "KGP_SERVER_");
  if (const auto exit_status = ParseCommandLine(app, argc, argv)) return *exit_status;

  StartLogging(app.get_name(), log_level);
  return Serve(address, insecure);
}

}  // namespace
}  // namespace kgp

int main(int argc, char** argv) { return kgp::GuardedMain(kgp::ServerMain, argc, argv); }
