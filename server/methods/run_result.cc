#include "server/methods/run_result.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/base/text.h"
#include "common/base/version.h"
#include "common/expr/print.h"
#include "common/measure/head.h"

namespace kgp {
namespace {

Diagnostics DiagnosticsOfTheRun(const Context& run) {
  Diagnostics found;
  // Coarse groups or times may leave few rows to score, however many the table has.
  if (const size_t scored = run.plan.assessment.rows.size();
      scored < kMinTrainingRows && !run.data.training.groups().empty()) {
    found.push_back(
        Diagnose("few-scored-rows", fmt::format("the groups or times leave {} to measure the error "
                                                "on, so it says little. Name a finer column",
                                                Counted(scored, "row"))));
  }
  if (!run.skipped.empty()) {
    found.push_back(Diagnose(
        "cut-short",
        fmt::format("the {} left out {}. A longer run may give a better model, and a repeat "
                    "another one",
                    run.executor.is_stopped() ? "stop" : "time limit",
                    fmt::join(run.skipped, ", and "))));
  }
  if (const auto& classes = run.executor.worker_classes(); classes.size() > 1) {
    found.push_back(
        Diagnose("not-repeatable",
                 fmt::format("no worker of its class was left, so the run moved to another ({}). "
                             "They round differently, so a repeat may give another model",
                             fmt::join(classes, ", "))));
  }
  if (const auto& versions = run.executor.kgp_versions(); versions.size() > 1) {
    found.push_back(Diagnose(
        "not-repeatable",
        fmt::format("the run spans releases of kgp ({}), so a repeat may give another model",
                    fmt::join(versions, ", "))));
  }
  return found;
}

v1::Exam OutOfSampleToProto(const Context& run, std::span<const double> predictions) {
  const RowNumbers& rows = run.plan.assessment.rows;
  v1::Exam message;
  message.set_is_by_group(run.plan.error_kind == v1::ERROR_KIND_TRAINING &&
                          !run.data.training.groups().empty());
  const size_t each = predictions.size() / rows.size();
  for (size_t place = 0; place < rows.size(); ++place) {
    const std::span<const double> own = predictions.subspan(place * each, each);
    if (std::isnan(own.front())) continue;
    message.add_rows(rows[place]);
    message.mutable_predictions()->Add(own.begin(), own.end());
  }
  return message;
}

}  // namespace

v1::RunResult Conclude(const Context& run, const Outcome& outcome, const Candidate& baseline) {
  v1::RunResult result;
  *result.mutable_schema() = run.data.schema;
  result.set_generations(outcome.search.generations);
  result.set_stop_reason(outcome.search.stop_reason);

  v1::Summary& summary = *result.mutable_summary();
  summary.mutable_fit()->set_measure(PrintProgram(outcome.result.program));
  summary.mutable_baseline()->set_measure(PrintProgram(baseline.program));
  summary.set_baseline_width(baseline.width);
  summary.set_error_kind(run.plan.error_kind);
  summary.set_scored_rows(static_cast<uint32_t>(run.plan.assessment.rows.size()));
  for (const FrontPoint& point : outcome.front) {
    v1::FrontEntry& entry = *summary.add_front();
    entry.mutable_fit()->set_measure(PrintProgram(point.program));
    entry.mutable_fit()->set_nmse(point.nmse);
    entry.set_size(static_cast<uint32_t>(Size(WithoutHead(point.program))));
  }

  for (const Diagnostics& some :
       {run.problem->InputDiagnostics(),
        run.problem->Summarise(run.plan, outcome.result, baseline, summary), outcome.diagnostics,
        DiagnosticsOfTheRun(run)}) {
    for (const v1::Diagnostic& diagnostic : some) {
      *result.add_diagnostics() = diagnostic;
      result.add_warnings(diagnostic.text());
    }
  }
  return result;
}

v1::Model BuildModel(const Context& run, Outcome outcome, const Candidate& baseline,
                     const v1::Summary& summary) {
  v1::Model model = std::move(outcome.result.fit);
  if (baseline.fit.has_classifier() && baseline.program != outcome.result.program)
    *model.mutable_baseline_classifier() = baseline.fit.classifier();
  model.set_kgp_version(Version());
  *model.mutable_spec() = run.spec;
  if (run.spec.has_generations()) model.mutable_spec()->set_generations(outcome.search.generations);
  model.mutable_spec()->set_time_limit(0);
  *model.mutable_schema() = run.data.schema;
  model.set_data_hash(run.data.hash);
  *model.mutable_summary() = summary;
  *model.mutable_rows() = RowsToProto(run.data.training);
  if (run.data.origins.ByteSizeLong() > 0) *model.mutable_origins() = run.data.origins;
  *model.mutable_exam() = OutOfSampleToProto(run, outcome.result.predictions);
  if (outcome.search.generations > 0) *model.mutable_progress() = outcome.search.progress;
  return model;
}

}  // namespace kgp
