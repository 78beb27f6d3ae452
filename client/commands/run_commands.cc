#include "client/commands/run_commands.h"

#include <csignal>
#include <memory>
#include <utility>
#include <vector>

#include "client/commands/interrupts.h"
#include "client/commands/out_file.h"
#include "client/commands/saved_model.h"
#include "client/output/diagnostics.h"
#include "client/output/run_csv.h"

namespace kgp {
namespace {

// A server, and the run that the user named there.
struct FoundRun {
  std::unique_ptr<ServerLink> link;
  v1::RunInfo info;

  const RunClient& client() const { return link->client(); }
  const std::string& id() const { return info.run(); }
};

absl::StatusOr<FoundRun> Find(const RunOptions& options, Errand errand, Console& console) {
  FoundRun run;
  KGP_ASSIGN_OR_RETURN(run.link, ServerLink::Open(options.link, errand, console));
  KGP_ASSIGN_OR_RETURN(run.info, run.client().Find(options.run));
  return run;
}

// Follows the run, and saves its model if there is a path for it.
absl::Status SeeOut(const FoundRun& run, const StartingPoint& start,
                    Interrupts::LocalRun on_interrupt, const RunOptions& options,
                    Console& console) {
  HoldStopSignals();
  Interrupts interrupts(console, *run.link, on_interrupt);
  interrupts.SetRun(run.id());
  run.link->ShowDashboard(run.id());
  const auto reporter = MakeReporter(options.json, console);
  FinishedRun finished{.run = run.id(), .model_path = options.out_path};
  KGP_ASSIGN_OR_RETURN(finished.result, Follow(run.client(), run.id(), start, *reporter, console));
  if (!options.out_path.empty()) {
    KGP_ASSIGN_OR_RETURN(const ModelFile file, run.client().FetchModel(run.id()));
    KGP_ASSIGN_OR_RETURN(const std::string bytes, BytesToSave(file));
    KGP_RETURN_IF_ERROR(WriteModelFile(options.out_path, options.force, bytes));
    KGP_ASSIGN_OR_RETURN(finished.overview, OverviewOfRun(file.model, options.json));
  }
  reporter->ReportResult(finished);
  if (options.out_path.empty()) {
    console.Note("To save the model: " + run.link->CommandFor("fetch", run.id()) + " --out FILE");
  }
  return interrupts.status();
}

absl::StatusOr<std::string> FetchFront(const FoundRun& run) {
  KGP_ASSIGN_OR_RETURN(const v1::GetRunResponse description, run.client().Describe(run.id()));
  const v1::Summary& summary = description.result().summary();
  if (!summary.front().empty()) return FrontCsv(summary);
  return Error(absl::StatusCode::kFailedPrecondition, "run {} has no front, because {}", run.id(),
               description.has_result() ? "it searched for none" : "it has not finished");
}

absl::StatusOr<std::string> FetchTable(const FoundRun& run, const RunOptions& options) {
  if (options.population) {
    KGP_ASSIGN_OR_RETURN(const auto members, run.client().Population(run.id()));
    return PopulationCsv(members);
  }
  if (options.front) return FetchFront(run);
  std::vector<v1::GenerationReport> reports;
  KGP_RETURN_IF_ERROR(run.client().History(run.id(), [&reports](const v1::RunEvent& event) {
    if (event.has_generation()) reports.push_back(event.generation());
  }));
  return HistoryCsv(reports);
}

absl::Status CheckOutPath(const RunOptions& options) {
  if (options.out_path.empty()) return absl::OkStatus();
  const std::string& folder = options.link.state_folder;
  return CheckOutFile(options.out_path, options.force,
                      {folder.empty() ? "" : folder + "/state.db"});
}

}  // namespace

absl::Status WatchCommand(const RunOptions& options, Console& console) {
  KGP_ASSIGN_OR_RETURN(const FoundRun run, Find(options, Errand::kWork, console));
  return SeeOut(run, {.generation = options.first_generation}, Interrupts::LocalRun::kLeave,
                options, console);
}

absl::Status ShowCommand(const RunOptions& options, Console& console) {
  KGP_ASSIGN_OR_RETURN(const FoundRun run, Find(options, Errand::kVisit, console));
  const auto reporter = MakeReporter(options.json, console);
  KGP_ASSIGN_OR_RETURN(const v1::GetRunResponse description, run.client().Describe(run.id()));
  reporter->ReportRun(description.info(), description.spec());
  if (!description.has_result()) return absl::OkStatus();
  for (const v1::Diagnostic& diagnostic : DiagnosticsOf(description.result()))
    console.Warn(diagnostic);
  reporter->ReportResult({.run = run.id(), .result = description.result()});
  return absl::OkStatus();
}

absl::Status ListCommand(const RunOptions& options, Console& console) {
  KGP_ASSIGN_OR_RETURN(const auto link, ServerLink::Open(options.link, Errand::kVisit, console));
  KGP_ASSIGN_OR_RETURN(const std::vector<v1::RunInfo> runs, link->client().Runs());
  MakeReporter(options.json, console)->ReportRuns(runs);
  return absl::OkStatus();
}

absl::Status WorkersCommand(const RunOptions& options, Console& console) {
  KGP_ASSIGN_OR_RETURN(const auto link, ServerLink::Open(options.link, Errand::kVisit, console));
  KGP_ASSIGN_OR_RETURN(const std::vector<v1::WorkerInfo> workers, link->client().Workers());
  MakeReporter(options.json, console)->ReportWorkers(workers);
  return absl::OkStatus();
}

absl::Status StopCommand(const RunOptions& options, Console& console) {
  KGP_ASSIGN_OR_RETURN(const FoundRun run, Find(options, Errand::kWork, console));
  if (run.info.state() == v1::RUN_STATE_FINISHED || run.info.state() == v1::RUN_STATE_FAILED) {
    console.Note(fmt::format("Run {} has already ended", run.id()));
    return absl::OkStatus();
  }
  KGP_RETURN_IF_ERROR(run.client().Stop(run.id()));
  console.Note(
      fmt::format("Run {} stops. Workers will finish it in haste, with the best so far", run.id()));
  if (run.link->local() == nullptr) return absl::OkStatus();
  // The only worker is this command's own.
  return SeeOut(run, {.generation = UINT32_MAX}, Interrupts::LocalRun::kLeave, options, console);
}

absl::Status ResumeCommand(const RunOptions& options, Console& console) {
  KGP_RETURN_IF_ERROR(CheckOutPath(options));
  KGP_ASSIGN_OR_RETURN(const FoundRun run,
                       Find(options, options.detach ? Errand::kVisit : Errand::kWork, console));
  KGP_ASSIGN_OR_RETURN(
      const uint32_t first_event,
      run.client().Resume(
          run.id(), options.more_generations,
          options.spec.has_time_limit() ? std::optional(options.spec.time_limit()) : std::nullopt));
  if (options.detach) {
    MakeReporter(options.json, console)->ReportSubmitted(run.id());
    run.link->ShowDashboard(run.id());
    run.link->ExplainDetached(run.id());
    return absl::OkStatus();
  }
  // A reader that goes away must not cost the model.
  std::signal(SIGPIPE, SIG_IGN);
  return SeeOut(run, {first_event, run.info.generation() + 1}, Interrupts::LocalRun::kStop, options,
                console);
}

absl::Status DeleteCommand(const RunOptions& options, Console& console) {
  KGP_ASSIGN_OR_RETURN(const FoundRun run, Find(options, Errand::kVisit, console));
  KGP_RETURN_IF_ERROR(run.client().Delete(run.id(), options.force));
  console.Note(fmt::format("Deleted run {}", run.id()));
  return absl::OkStatus();
}

absl::Status FetchCommand(const RunOptions& options, Console& console) {
  const bool wants_table = options.history || options.front || options.population;
  if (!wants_table && options.out_path.empty()) {
    return BadInput("--out is required for the model. Or pass --history, --front or --population");
  }
  KGP_RETURN_IF_ERROR(CheckOutPath(options));
  KGP_ASSIGN_OR_RETURN(const FoundRun run, Find(options, Errand::kVisit, console));
  std::string bytes;
  if (wants_table) {
    KGP_ASSIGN_OR_RETURN(bytes, FetchTable(run, options));
  } else {
    KGP_ASSIGN_OR_RETURN(const ModelFile file, run.client().FetchModel(run.id()));
    KGP_ASSIGN_OR_RETURN(bytes, BytesToSave(file));
    if (!run.info.failure().empty()) {
      console.Warn(Diagnose("run-failed",
                            "the run failed after it was resumed, and this is its earlier model"));
    }
  }
  if (options.out_path.empty()) {
    console.Result(bytes);
    return absl::OkStatus();
  }
  KGP_RETURN_IF_ERROR(WriteOutFile(options.out_path, options.force, bytes,
                                   wants_table ? Readers::kAll : Readers::kOwner));
  console.Note(
      fmt::format("Saved the {} to {}", wants_table ? "table" : "model", options.out_path));
  return absl::OkStatus();
}

absl::StatusOr<v1::RunResult> Follow(const RunClient& client, const std::string& run,
                                     const StartingPoint& start, Reporter& reporter,
                                     Console& console) {
  const auto report = [&](const v1::RunEvent& event) {
    if (event.has_generation() && event.generation().generation() < start.generation) return;
    reporter.ReportEvent(run, event);
  };
  KGP_ASSIGN_OR_RETURN(v1::RunResult result, client.Watch(run, report, start.event));
  for (const v1::Diagnostic& diagnostic : DiagnosticsOf(result)) console.Warn(diagnostic);
  return result;
}

}  // namespace kgp
