#include "client/commands/run_commands.h"

#include "client/commands/interrupts.h"
#include "client/commands/out_file.h"

namespace kgp {

absl::Status WatchCommand(const RunOptions& options, Console& console) {
  HoldStopSignals();
  KGP_ASSIGN_OR_RETURN(const auto client, RunClient::Connect(options.server));
  Interrupts interrupts(console, options.server, nullptr);
  interrupts.SetRun(*client, options.run);
  const auto reporter = MakeReporter(options.json, console);
  KGP_ASSIGN_OR_RETURN(const v1::RunResult result,
                       Follow(*client, options.run, *reporter, console));
  reporter->ReportResult({.run = options.run, .result = result});
  return absl::OkStatus();
}

absl::Status StopCommand(const RunOptions& options, Console& console) {
  KGP_ASSIGN_OR_RETURN(const auto client, RunClient::Connect(options.server));
  KGP_RETURN_IF_ERROR(client->Stop(options.run));
  console.Note(fmt::format(
      "Run {} searches no further. Workers will finish it with the best so far", options.run));
  return absl::OkStatus();
}

absl::Status FetchCommand(const RunOptions& options, Console& console) {
  KGP_RETURN_IF_ERROR(CheckOutFile(options.out_path, options.force, {}));
  KGP_ASSIGN_OR_RETURN(const auto client, RunClient::Connect(options.server));
  KGP_ASSIGN_OR_RETURN(const ModelFile file, client->FetchModel(options.run));
  KGP_RETURN_IF_ERROR(WriteOutFile(options.out_path, options.force, file.bytes));
  console.Note("Saved the model to " + options.out_path);
  return absl::OkStatus();
}

absl::StatusOr<v1::RunResult> Follow(const RunClient& client, const std::string& run,
                                     Reporter& reporter, Console& console) {
  return client.Watch(run, [&](const v1::RunEvent& event) {
    reporter.ReportEvent(run, event);
    for (const std::string& warning : event.result().warnings()) console.Warn(warning);
  });
}

}  // namespace kgp
