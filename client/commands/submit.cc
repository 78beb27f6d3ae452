#include "client/commands/submit.h"

#include <csignal>
#include <memory>
#include <utility>

#include "client/cluster/local_cluster.h"
#include "client/commands/interrupts.h"
#include "client/commands/model_commands.h"
#include "client/commands/out_file.h"
#include "client/commands/run_commands.h"
#include "common/spec/spec.h"
#include "common/spec/spec_json.h"

namespace kgp {
namespace {

// All that a run needs, read and checked before anything starts.
struct Submission {
  v1::RunSpec spec;
  TrainingData data;
  std::string model_path;
  bool force = false;
};

absl::StatusOr<Submission> Prepare(const SubmitOptions& options) {
  KGP_ASSIGN_OR_RETURN(v1::RunSpec spec, SpecFromFlags(options.spec));
  if (!options.test_path.empty() && spec.table().test_fraction() > 0) {
    return BadInput("test rows come from --test or from --test-fraction, not from both");
  }
  KGP_ASSIGN_OR_RETURN(TrainingData data, ReadTrainingData(options.data_path, spec.table()));
  KGP_RETURN_IF_ERROR(At(options.data_path,
                         CheckSpecFitsData(spec, data.training.count(), data.training.features())));
  if (!options.test_path.empty()) {
    KGP_ASSIGN_OR_RETURN(data.test, ReadExamples(options.test_path, data.schema, Target::kRead));
  }
  std::string model_path = options.out_path.empty()
                               ? DefaultModelPath(options.data_path, data.schema.target().name())
                               : options.out_path;
  return Submission{std::move(spec), std::move(data), std::move(model_path), options.force};
}

// A local server ends with the client, so a model that cannot go where it was meant to is saved
// under the run's id. That still counts as a failure.
absl::Status Save(const ModelFile& file, const Submission& submission, FinishedRun& finished) {
  absl::Status status = WriteOutFile(submission.model_path, submission.force, file.bytes);
  const std::string spare = fmt::format("run-{}.kgp", finished.run);
  if (status.ok()) {
    finished.model_path = submission.model_path;
  } else if (spare.find('/') == std::string::npos && WriteOutFile(spare, false, file.bytes).ok()) {
    finished.model_path = spare;
    return Error(status.code(), "{}. The model is in {} instead", MessageOf(status), spare);
  }
  return status;
}

absl::Status RunOn(const std::string& address, LocalCluster* local, const Submission& submission,
                   Reporter& reporter, Console& console) {
  const TrainingData& data = submission.data;
  KGP_ASSIGN_OR_RETURN(const auto client, RunClient::Connect(address));
  Interrupts interrupts(console, address, local);
  FinishedRun finished;
  KGP_ASSIGN_OR_RETURN(finished.run, client->Submit(submission.spec, data.schema, data.training));
  interrupts.SetRun(*client, finished.run);

  KGP_ASSIGN_OR_RETURN(finished.result, Follow(*client, finished.run, reporter, console));
  KGP_ASSIGN_OR_RETURN(const ModelFile file, client->FetchModel(finished.run));
  const absl::Status saving = Save(file, submission, finished);
  if (data.test) {
    KGP_ASSIGN_OR_RETURN(finished.test, Compare(file.model, *data.test, console));
  }
  reporter.ReportResult(finished);
  KGP_RETURN_IF_ERROR(saving);
  return interrupts.stopped_the_run() ? absl::AbortedError("interrupted") : absl::OkStatus();
}

}  // namespace

absl::Status SubmitCommand(const SubmitOptions& options, Console& console) {
  KGP_ASSIGN_OR_RETURN(const Submission submission, Prepare(options));
  for (const std::string& warning : submission.data.warnings) console.Warn(warning);
  const absl::Status can_save =
      CheckOutFile(submission.model_path, options.force,
                   {options.data_path, options.test_path, options.spec.config_path});
  if (options.dry_run) {
    MakeTextReporter(console)->ReportData(submission.data);
    if (!can_save.ok()) console.Warn("a real run would be refused: " + MessageOf(can_save));
    console.Result(SpecToJson(submission.spec));
    return absl::OkStatus();
  }
  KGP_RETURN_IF_ERROR(can_save);

  HoldStopSignals();
  // A reader that goes away must not cost the model.
  std::signal(SIGPIPE, SIG_IGN);
  const auto reporter = MakeReporter(options.json, console);
  reporter->ReportData(submission.data);
  if (!options.server.empty())
    return RunOn(options.server, nullptr, submission, *reporter, console);

  KGP_ASSIGN_OR_RETURN(const auto local, LocalCluster::Start(options.threads));
  const absl::Status status = RunOn(local->address(), local.get(), submission, *reporter, console);
  return absl::IsUnavailable(status) ? local->Failure() : status;
}

}  // namespace kgp
