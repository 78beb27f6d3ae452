#include "client/research/comparison.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "common/spec/spec.h"

namespace kgp {
namespace {

// One method's scores on one table, by split.
using ScoresBySplit = std::map<uint32_t, std::vector<RunScores>>;

std::vector<double> FiniteErrors(const ScoresBySplit& splits) {
  std::vector<double> errors;
  for (const auto& [split, runs] : splits) {
    for (const RunScores& run : runs) {
      if (std::isfinite(run.test_nmse)) errors.push_back(run.test_nmse);
    }
  }
  return errors;
}

MethodSummary SummaryOf(const ScoresBySplit& splits) {
  MethodSummary summary{.splits = splits.size()};
  for (const auto& [split, runs] : splits) {
    const RunScores& best = *std::ranges::min_element(runs, {}, &RunScores::training_nmse);
    summary.best = summary.best.value_or(0) + (best.test_nmse / static_cast<double>(splits.size()));
    if (best.width > 0) summary.widths.push_back(best.width);
    summary.runs += runs.size();
  }
  const std::vector<double> errors = FiniteErrors(splits);
  if (!errors.empty()) summary.mean = Mean(errors);
  summary.deviation = SampleDeviation(errors);
  summary.large =
      std::ranges::count_if(errors, [](double error) { return error >= kPathologicalError; });
  summary.infinite = summary.runs - errors.size();
  return summary;
}

}  // namespace

std::optional<size_t> DefaultReference(const std::vector<Method>& methods) {
  auto found = std::ranges::find(methods, "stdgp-all", &Method::name);
  if (found == methods.end()) found = std::ranges::find_if(methods, Searches, &Method::spec);
  if (found == methods.end()) return std::nullopt;
  return found - methods.begin();
}

ExperimentSummary Summarise(const Experiment& experiment, std::optional<size_t> reference) {
  std::vector scores(experiment.methods.size(),
                     std::vector<ScoresBySplit>(experiment.tables.size()));
  for (const PlannedRun& run : experiment.runs) {
    if (run.scores) scores[run.method][run.table][run.split].push_back(*run.scores);
  }
  ExperimentSummary summary{.reference = reference};
  for (size_t method = 0; method < scores.size(); ++method) {
    std::vector<MethodSummary>& row = summary.cells.emplace_back();
    for (size_t table = 0; table < experiment.tables.size(); ++table) {
      row.push_back(SummaryOf(scores[method][table]));
      if (!reference || method == *reference || !Searches(experiment.methods[method].spec))
        continue;
      row.back().test = StudentTTest(FiniteErrors(scores[method][table]),
                                     FiniteErrors(scores[*reference][table]));
    }
  }
  return summary;
}

}  // namespace kgp
