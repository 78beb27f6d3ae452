#include "client/commands/submit.h"

#include <algorithm>
#include <csignal>
#include <memory>
#include <utility>

#include "client/commands/interrupts.h"
#include "client/commands/open_model.h"
#include "client/commands/out_file.h"
#include "client/commands/run_commands.h"
#include "client/commands/saved_model.h"
#include "client/commands/scoring.h"
#include "common/base/text.h"
#include "common/data/classes.h"
#include "common/selection/problem.h"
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

Reading TargetReading(const v1::RunSpec& spec) {
  if (Classifies(spec)) return Reading::kClass;
  return spec.has_task() ? Reading::kTarget : Reading::kAnyTarget;
}

bool HasTwoValues(std::span<const double> targets) {
  const auto [least, most] = std::ranges::minmax(targets);
  return least != most && std::ranges::count(targets, least) + std::ranges::count(targets, most) ==
                              std::ssize(targets);
}

absl::StatusOr<Submission> Prepare(const SubmitOptions& options, Console& console) {
  KGP_ASSIGN_OR_RETURN(v1::RunSpec partial, PartialSpec(options.spec));
  KGP_ASSIGN_OR_RETURN(v1::RunSpec spec, ResolveSpec(partial));
  if (!options.test_path.empty() && spec.table().test_fraction() > 0) {
    return BadInput("test rows come from --test or from --test-fraction, not from both");
  }
  FileOptions file = options.file;
  file.most_rows = MostFileRows(spec);
  KGP_ASSIGN_OR_RETURN(TrainingData data, ReadTrainingData(options.data_path, spec.table(), file,
                                                           TargetReading(spec)));
  if (HasClasses(data.schema.target()) && !Classifies(spec)) {
    partial.set_task("classification");
    KGP_ASSIGN_OR_RETURN(
        spec, At(fmt::format("the target {} is text", Quoted(data.schema.target().name())),
                 ResolveSpec(partial)));
  } else if (!spec.has_task() && HasTwoValues(data.training.targets())) {
    data.diagnostics.push_back(Diagnose(
        "doubtful-classes",
        "the target has two values, and is predicted as a number. If they are classes, pass --task "
        "classification",
        {.column = data.schema.target().name()}));
  }
  KGP_RETURN_IF_ERROR(At(FileName(options.data_path),
                         CheckSpecFitsData(spec, data.training.count(), data.training.features())));
  if (!options.test_path.empty()) {
    const FileOptions test = WithSheet(options.file, options.test_sheet, "--test-sheet");
    KGP_ASSIGN_OR_RETURN(
        data.test, ReadExamples(FileFor(spec, options.test_path, test, console), data.schema));
  }
  std::string model_path = options.out_path.empty()
                               ? DefaultModelPath(options.data_path, data.schema.target().name())
                               : options.out_path;
  return Submission{std::move(spec), std::move(data), std::move(model_path), options.force};
}

// A local server ends with the client, so a model that cannot go where it was meant to is saved
// under the run's id. That still counts as a failure.
absl::Status Save(const ModelFile& file, const Submission& submission, FinishedRun& finished) {
  KGP_ASSIGN_OR_RETURN(const std::string bytes, BytesToSave(file));
  absl::Status status = WriteModelFile(submission.model_path, submission.force, bytes);
  const std::string spare = fmt::format("run-{}.kgp", finished.run);
  if (status.ok()) {
    finished.model_path = submission.model_path;
  } else if (spare.find('/') == std::string::npos && WriteModelFile(spare, false, bytes).ok()) {
    finished.model_path = spare;
    return Error(status.code(), "{}. The model is in {} instead", MessageOf(status), spare);
  }
  return status;
}

absl::StatusOr<std::string> Send(const ServerLink& link, const Submission& submission,
                                 const SubmitOptions& options) {
  const TrainingData& data = submission.data;
  return link.client().Submit(submission.spec, data.schema, data.training,
                              {options.name, Owner(), options.request_id}, data.origins);
}

absl::Status Detach(const Submission& submission, const SubmitOptions& options, Console& console) {
  MakeTextReporter(console)->ReportData(submission.data);
  if (submission.data.test) {
    console.Warn(Diagnose("unused-option",
                          "the test rows are left out of the run, but nobody will score them"));
  }
  KGP_ASSIGN_OR_RETURN(const auto link, ServerLink::Open(options.link, Errand::kAdd, console));
  KGP_ASSIGN_OR_RETURN(const std::string run, Send(*link, submission, options));
  MakeReporter(options.json, console)->ReportSubmitted(run);
  link->ShowDashboard(run);
  link->ExplainDetached(run);
  return absl::OkStatus();
}

absl::Status RunToTheEnd(const Submission& submission, const SubmitOptions& options,
                         Console& console) {
  HoldStopSignals();
  // A reader that goes away must not cost the model.
  std::signal(SIGPIPE, SIG_IGN);
  const TrainingData& data = submission.data;
  const auto reporter = MakeReporter(options.json, console);
  reporter->ReportData(data);
  KGP_ASSIGN_OR_RETURN(const auto link,
                       ServerLink::Open(options.link, Errand::kAddAndWork, console));
  Interrupts interrupts(console, *link, Interrupts::LocalRun::kStop);
  FinishedRun finished;
  KGP_ASSIGN_OR_RETURN(finished.run, Send(*link, submission, options));
  interrupts.SetRun(finished.run);
  link->ShowDashboard(finished.run);

  KGP_ASSIGN_OR_RETURN(finished.result,
                       Follow(link->client(), finished.run, {}, *reporter, console));
  KGP_ASSIGN_OR_RETURN(const ModelFile file, link->client().FetchModel(finished.run));
  absl::Status status = Save(file, submission, finished);
  if (data.test) {
    KGP_ASSIGN_OR_RETURN(const Predictor own,
                         Predictor::Create(file.model, file.model.summary().fit()));
    const absl::StatusOr<ScoredFile> scored =
        Compare(file.model, own, *data.test, {.threads = 1}, console);
    if (scored.ok()) finished.test = scored->comparison;
    status.Update(At("the test rows", scored.status()));
  }
  KGP_ASSIGN_OR_RETURN(finished.overview, OverviewOfRun(file.model, options.json));
  reporter->ReportResult(finished);
  KGP_RETURN_IF_ERROR(status);
  return interrupts.status();
}

}  // namespace

absl::Status SubmitCommand(const SubmitOptions& options, Console& console) {
  if (options.detach && options.link.server.empty() && options.link.state_folder.empty()) {
    return BadInput("--detach needs somewhere to leave the run: --server, or --state-dir");
  }
  KGP_ASSIGN_OR_RETURN(const Submission submission, Prepare(options, console));
  for (const v1::Diagnostic& diagnostic : submission.data.diagnostics) console.Warn(diagnostic);
  const absl::Status can_save = CheckOutFile(
      submission.model_path, options.force,
      {options.data_path, options.test_path, options.spec.config_path, options.spec.initial_path});
  if (options.dry_run) {
    MakeTextReporter(console)->ReportData(submission.data);
    const TrainingData& data = submission.data;
    const auto problem = Problem::Of(submission.spec, data.schema, data.training);
    // Only few rows, or few groups, can be too few to split.
    if (data.training.count() <= kSampleRows || !data.training.groups().empty())
      KGP_RETURN_IF_ERROR(problem->Plan().status());
    for (const v1::Diagnostic& diagnostic : problem->InputDiagnostics()) console.Warn(diagnostic);
    WarnOfTestRows(data, console);
    if (!can_save.ok() && !options.detach)
      console.Warn(Diagnose("run-refused", "a real run would be refused: " + MessageOf(can_save)));
    console.Result(SpecToJson(submission.spec));
    return absl::OkStatus();
  }
  if (options.detach) return Detach(submission, options, console);
  KGP_RETURN_IF_ERROR(can_save);
  return RunToTheEnd(submission, options, console);
}

}  // namespace kgp
