#include "client/commands/refit.h"

#include <csignal>
#include <utility>

#include "client/commands/interrupts.h"
#include "client/commands/out_file.h"
#include "client/commands/refit_data.h"
#include "client/commands/run_commands.h"
#include "client/commands/saved_model.h"
#include "client/commands/scoring.h"
#include "common/base/text.h"
#include "common/measure/head.h"
#include "common/model/model_file.h"
#include "common/spec/spec.h"
#include "common/spec/spec_rules.h"
#include "common/spec/written_program.h"

namespace kgp {
namespace {

// The old one, with its result written out and with nothing that only a search or a split can use.
absl::StatusOr<v1::RunSpec> RefitSpec(const v1::Model& model, bool retunes) {
  v1::RunSpec spec = model.spec();
  spec.clear_initial();
  spec.clear_primitives();
  if (spec.has_simplify()) spec.set_simplify(0);
  if (spec.has_validation()) spec.set_validation(0);
  spec.set_shard_rows(0);
  spec.clear_retune();
  spec.mutable_table()->set_test_fraction(0);
  if (FitsWidth(spec)) {
    spec.set_width(retunes ? 0 : model.summary().width());
  } else if (!FitsPlainKernel(spec) || !retunes) {
    if (spec.svm().has_cost()) {
      v1::RunSpec::Svm& settings = *spec.mutable_svm();
      settings.set_cost(0);
      settings.set_noise(0);
      settings.set_sigma(0);
      settings.set_gamma(0);
      settings.set_degree(0);
    }
    spec.set_measure(model.summary().fit().measure());
    spec.set_predictor(OwnPredictor(spec.measure()));
    if (spec.has_kernel()) spec.set_kernel(OwnKernel(spec.measure()));
    if (retunes) spec.set_retune(true);
  }
  KGP_RETURN_IF_ERROR(CheckSpec(spec));
  return spec;
}

void WarnOfLimits(const ModelOptions& options, const OpenModel& old, const Comparison& before,
                  size_t rows, Console& console) {
  const v1::Model& model = old.model;
  if (const size_t seen = before.duplicate_rows; seen > 0) {
    console.Warn(Diagnose(
        "duplicate-rows",
        fmt::format(
            "the old model was trained on {} of these {}, so its error on them is optimistic{}",
            Grouped(seen), Counted(rows, "row"),
            options.appends ? ". With --append, they count twice" : "")));
  }
  if (options.appends && !model.rows().groups().empty() && !KnowsGroups(model.origins())) {
    console.Warn(Diagnose(
        "old-model",
        "this model has not kept its groups and times, so every appended group counts as a new "
        "one, and every appended time as later"));
  }
  if (options.appends && !model.schema().weight().empty() && model.schema().mean_weight() == 0) {
    console.Warn(Diagnose(
        "old-model",
        "this older model does not know the scale of its weights, so the old and the new rows "
        "each get a mean weight of 1"));
  }
}

absl::Status RunAndSave(const v1::RunSpec& spec, const RefitData& data, const ModelOptions& options,
                        Reporter& reporter, Console& console) {
  HoldStopSignals();
  // A reader that goes away must not cost the model.
  std::signal(SIGPIPE, SIG_IGN);
  LinkOptions place = options.link;
  place.threads = options.threads;
  ReadServerVariable(place);
  KGP_ASSIGN_OR_RETURN(const auto link, ServerLink::Open(place, Errand::kAddAndWork, console));
  Interrupts interrupts(console, *link, Interrupts::LocalRun::kStop);
  FinishedRun finished{.model_path = options.out_path};
  KGP_ASSIGN_OR_RETURN(finished.run, link->client().Submit(spec, data.schema, data.training,
                                                           {"", Owner()}, data.origins));
  interrupts.SetRun(finished.run);
  link->ShowDashboard(finished.run);
  KGP_ASSIGN_OR_RETURN(finished.result,
                       Follow(link->client(), finished.run, {}, reporter, console));
  KGP_ASSIGN_OR_RETURN(ModelFile file, link->client().FetchModel(finished.run));
  // Shards do not carry which file a row came from.
  if (!data.origins.file_starts().empty()) *file.model.mutable_origins() = data.origins;
  KGP_RETURN_IF_ERROR(WriteModelFile(options.out_path, options.force, EncodeModel(file.model)));
  KGP_ASSIGN_OR_RETURN(finished.overview, OverviewOfRun(file.model, options.json));
  reporter.ReportResult(finished);
  return interrupts.status();
}

}  // namespace

absl::Status RefitCommand(const ModelOptions& options, Console& console) {
  KGP_RETURN_IF_ERROR(
      CheckOutFile(options.out_path, options.force, {options.model_path, options.data_path}));
  KGP_ASSIGN_OR_RETURN(const OpenModel old, OpenModelOf(options));
  if (IsDirect(old.predictor.program())) {
    return BadInput(
        "{} is a plain formula that reads no training rows, so new ones would change nothing. "
        "Search again with submit, which --initial can start from it",
        options.model_path);
  }
  if (old.model.has_compact())
    return BadInput("{} is compact. Refit the full model, and compact the result",
                    options.model_path);
  KGP_ASSIGN_OR_RETURN(const v1::RunSpec spec,
                       At(options.model_path, RefitSpec(old.model, options.retunes)));
  ExampleFile file = FileFor(spec, options.data_path, options.file, console);
  file.named_by = spec.table();
  file.needs_categories = true;
  file.options.most_rows = MostFileRows(spec);
  KGP_ASSIGN_OR_RETURN(const Examples examples, ReadExamples(file, old.model.schema()));
  KGP_ASSIGN_OR_RETURN(const RefitData data,
                       RefitDataOf(old, options.data_path, examples, options.appends,
                                   options.keeps_extreme_targets));
  KGP_RETURN_IF_ERROR(At(FileName(options.data_path),
                         CheckSpecFitsData(spec, data.training.count(), data.training.features())));

  const auto reporter = MakeReporter(options.json, console);
  // That the old model answers none of the new rows is one more reason for a new one.
  const absl::StatusOr<ScoredFile> before =
      Compare(old.model, old.predictor, examples, {options.threads}, console);
  WarnOfLimits(options, old, before.ok() ? before->comparison : Comparison(), examples.rows.count(),
               console);
  if (absl::IsFailedPrecondition(before.status())) {
    console.Warn(Diagnose("no-prediction", "under the old model, " + MessageOf(before.status())));
  } else {
    KGP_RETURN_IF_ERROR(At(options.model_path, before.status()));
    if (!options.json) console.Result("The old model, on the new rows:\n");
    reporter->ReportScores(before->comparison);
  }
  if (!options.json)
    console.Result(fmt::format("\nThe new model has {}.\n", Counted(data.training.count(), "row")));
  return RunAndSave(spec, data, options, *reporter, console);
}

}  // namespace kgp
