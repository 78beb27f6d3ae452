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

v1::Backtest ScoredBacktest(const Context& run, const BacktestPlan& plan,
                            const std::vector<double>& predictions) {
  // Rows that are close in time err together, so the standard error is that of a few blocks.
  constexpr size_t kBlocks = 12;
  Rows rows = run.problem->TargetsAt(plan.rows);
  rows.groups().resize(rows.count());
  for (size_t row = 0; row < rows.count(); ++row)
    rows.groups()[row] = static_cast<uint32_t>(kBlocks * row / rows.count());
  v1::Backtest backtest = plan.dates;
  backtest.set_scored_rows(static_cast<uint32_t>(rows.count()));
  *backtest.mutable_fit() = run.problem->Scored(run.plan, predictions, rows);
  return backtest;
}

Diagnostics SummariseBacktests(const Context& run, const Answers& answers, v1::Summary& summary) {
  for (size_t number = 0; number < answers.backtests.size(); ++number) {
    if (!answers.backtests[number].empty())
      *summary.add_backtests() =
          ScoredBacktest(run, run.plan.backtests[number], answers.backtests[number]);
  }
  if (summary.backtests().empty()) return {};
  std::stable_sort(summary.mutable_backtests()->begin(), summary.mutable_backtests()->end(),
                   [](const v1::Backtest& first, const v1::Backtest& second) {
                     return first.fit().nmse() > second.fit().nmse();
                   });
  const v1::Backtest& worst = summary.backtests(0);
  if (worst.fit().nmse() - worst.fit().nmse_standard_error() <= 2 * summary.fit().nmse()) return {};
  const std::string& date = run.data.schema.features(static_cast<int>(worst.feature())).name();
  return {Diagnose("worse-on-later-rows",
                   fmt::format("on the latest rows by {}, predicted from earlier ones, the nmse is "
                               "{:.3g} and not {:.3g}. Expect that of a forecast",
                               Quoted(date), worst.fit().nmse(), summary.fit().nmse()),
                   {.column = date})};
}

Candidate Answering(const Candidate& candidate, const Answers& answers) {
  Candidate answering = candidate;
  answering.predictions = answers.assessment;
  return answering;
}

v1::Exam ExamOf(const RowNumbers& rows, std::span<const double> predictions) {
  v1::Exam message;
  const size_t each = predictions.size() / rows.size();
  std::vector<uint32_t> order = IndicesIn({0, rows.size()});
  std::ranges::sort(order, {}, [&rows](uint32_t place) { return rows[place]; });
  for (const uint32_t place : order) {
    const std::span<const double> own = predictions.subspan(place * each, each);
    if (std::isnan(own.front())) continue;
    message.add_rows(rows[place]);
    message.mutable_predictions()->Add(own.begin(), own.end());
  }
  return message;
}

}  // namespace

v1::RunResult Conclude(const Context& run, const Outcome& outcome, const Answers& answers,
                       const Candidate& baseline, const Answers& of_baseline) {
  v1::RunResult result;
  *result.mutable_schema() = run.data.schema;
  result.set_generations(outcome.search.generations);
  result.set_stop_reason(outcome.search.stop_reason);

  v1::Summary& summary = *result.mutable_summary();
  *summary.mutable_fit() = answers.fit;
  *summary.mutable_baseline() = of_baseline.fit;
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
        run.problem->Summarise(run.plan, Answering(outcome.result, answers),
                               Answering(baseline, of_baseline), summary),
        SummariseBacktests(run, answers, summary), outcome.diagnostics, DiagnosticsOfTheRun(run)}) {
    for (const v1::Diagnostic& diagnostic : some) {
      *result.add_diagnostics() = diagnostic;
      result.add_warnings(diagnostic.text());
    }
  }
  return result;
}

v1::Model BuildModel(const Context& run, Outcome outcome, const Answers& answers,
                     const Candidate& baseline, const v1::Summary& summary) {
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
  *model.mutable_exam() = ExamOf(run.plan.assessment.rows, answers.assessment);
  model.mutable_exam()->set_is_by_group(run.plan.error_kind == v1::ERROR_KIND_TRAINING &&
                                        !run.data.training.groups().empty());
  if (!answers.searched.empty())
    *model.mutable_out_of_fold() = ExamOf(answers.searched, answers.out_of_fold);
  for (const v1::Backtest& backtest : summary.backtests()) {
    const auto plan =
        std::ranges::find(run.plan.backtests, backtest.feature(),
                          [](const BacktestPlan& own) { return own.dates.feature(); });
    if (run.problem->classes() == 0)
      *model.add_backtests() =
          ExamOf(plan->rows, answers.backtests[plan - run.plan.backtests.begin()]);
  }
  if (outcome.search.generations > 0) *model.mutable_progress() = outcome.search.progress;
  return model;
}

}  // namespace kgp
