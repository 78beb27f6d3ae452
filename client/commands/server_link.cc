#include "client/commands/server_link.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <pwd.h>
#include <unistd.h>

#include "common/base/text.h"
#include "common/rpc/grpc_log.h"
#include "common/rpc/transport.h"

namespace kgp {
namespace {

// So that a command that is shown can be pasted.
std::string ShellWord(const std::string& word) {
  const auto is_plain = [](char letter) {
    return absl::ascii_isalnum(letter) ||
           std::string_view("_-.,:/@+").find(letter) != std::string::npos;
  };
  if (std::ranges::all_of(word, is_plain)) return word;
  return "'" + absl::StrReplaceAll(word, {{"'", R"('\'')"}}) + "'";
}

}  // namespace

std::string Owner() {
  const passwd* user = getpwuid(geteuid());
  return user != nullptr ? Printable(user->pw_name) : std::to_string(geteuid());
}

void ReadServerVariable(LinkOptions& options) {
  const char* server = std::getenv("KGP_SERVER");
  if (server != nullptr && options.server.empty() && options.state_folder.empty()) {
    options.server = server;
  }
}

ServerLink::ServerLink(LinkOptions options, Console& console)
    : options_(std::move(options)), console_(console) {}

absl::StatusOr<std::unique_ptr<ServerLink>> ServerLink::Open(const LinkOptions& options,
                                                             Errand errand, Console& console) {
  // The client keeps no log, so this quiets gRPC. Its errors arrive as statuses anyway.
  LogGrpcMessages();
  std::unique_ptr<ServerLink> link(new ServerLink(options, console));
  KGP_RETURN_IF_ERROR(options.server.empty() ? link->StartLocal(errand) : link->ReachServer());
  return link;
}

absl::Status ServerLink::StartLocal(Errand errand) {
  const std::filesystem::path folder = options_.state_folder;
  if (errand == Errand::kVisit || errand == Errand::kWork) {
    if (folder.empty())
      return BadInput("say where the runs are: --server, KGP_SERVER or --state-dir");
    if (std::error_code error; !exists(folder / "state.db", error)) {
      return BadInput("{} is not a state folder: {}", Printable(options_.state_folder),
                      error ? error.message() : "it has no state.db");
    }
  }
  const bool works = errand == Errand::kWork || errand == Errand::kAddAndWork;
  KGP_ASSIGN_OR_RETURN(local_, LocalCluster::Start({folder, works, options_.threads}));
  // It lasts until the cluster gives up on its server.
  const Redial redial{std::chrono::hours(1), [this](bool) { return local_->status(); }};
  KGP_ASSIGN_OR_RETURN(client_, RunClient::Connect(local_->address(), {}, redial));
  return absl::OkStatus();
}

absl::Status ServerLink::ReachServer() {
  KGP_ASSIGN_OR_RETURN(const Credentials credentials,
                       CredentialsFor(options_.server, options_.credentials));
  const Redial redial{
      std::chrono::seconds(options_.reconnect_seconds), [this](bool is_first) {
        if (is_first) {
          console_.Note(fmt::format("Lost the server. Calling it again for up to {} s",
                                    options_.reconnect_seconds));
        }
        return absl::OkStatus();
      }};
  KGP_ASSIGN_OR_RETURN(client_, RunClient::Connect(options_.server, credentials, redial));
  return absl::OkStatus();
}

std::string ServerLink::CommandFor(const std::string& command, const std::string& run) const {
  std::string line = fmt::format("kgp-client {} {}", command, ShellWord(run));
  if (local_) return line + " --state-dir " + ShellWord(options_.state_folder);
  const CredentialFiles& files = options_.credentials;
  for (const auto& [flag, value] : {std::pair{"--server", options_.server},
                                    {"--token-file", files.token},
                                    {"--tls-ca", files.authority},
                                    {"--tls-cert", files.certificate},
                                    {"--tls-key", files.key}}) {
    if (!value.empty()) line += fmt::format(" {} {}", flag, ShellWord(value));
  }
  return files.wants_tls ? line + " --tls" : line;
}

void ServerLink::ShowDashboard(const std::string& run) const {
  if (local_) return;
  // The run does not depend on this, and any fault will show in the calls that it does depend on.
  const std::string url = client_->Find(run).value_or(v1::RunInfo()).dashboard_url();
  if (!url.empty()) console_.Note("Dashboard: " + Printable(url));
}

void ServerLink::ExplainDetached(const std::string& run) const {
  if (!keeps_runs()) return;
  console_.Note(fmt::format("Run {} {}. To watch it, and then to save its model:", run,
                            local_ ? "goes on only while it is watched" : "goes on"));
  console_.Note("  " + CommandFor("watch", run));
  console_.Note("  " + CommandFor("fetch", run) + " --out FILE");
}

}  // namespace kgp
