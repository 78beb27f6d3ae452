#include "server/service/outcome.h"

#include <algorithm>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "common/base/text.h"
#include "common/base/version.h"
#include "common/program/print.h"

namespace kgp {
namespace {

// As in the search, a program that leaves a row with no weight comes after all that do not.
size_t ChooseFinalist(const Findings& findings) {
  const auto losses = std::span(findings.losses).first(findings.losses.size() - 1);
  const auto best = std::ranges::min_element(
      losses, {}, [](const Loss& loss) { return std::pair(loss.unweighted > 0, loss.nmse); });
  return best - losses.begin();
}

v1::Fit FitOf(const Findings& findings, size_t index) {
  v1::Fit fit;
  fit.set_measure(PrintProgram(findings.programs[index]));
  fit.set_nmse(findings.losses[index].nmse);
  return fit;
}

void AddWarnings(const RunData& data, const Findings& findings, const Loss& loss,
                 v1::RunResult& result) {
  const v1::Column& target = data.schema.target();
  if (target.deviation() == 0) {
    result.add_warnings(
        fmt::format("the target {} is {} in every training row, so the model always predicts that",
                    Quoted(target.name()), target.mean()));
  } else if (loss.nmse >= 1) {
    result.add_warnings("the model predicts no better than the target's mean: it found nothing");
  } else if (findings.generations > 0 && loss.nmse >= findings.losses.back().nmse) {
    result.add_warnings("the model predicts no better than the Euclidean baseline");
  }
  if (loss.unweighted > 0) {
    result.add_warnings(
        fmt::format("the measure is never finite for {} of the {} scored, which get the mean",
                    Grouped(loss.unweighted), Counted(data.scored.rows.count(), "row")));
  }
  if (findings.instruction_sets.size() > 1) {
    result.add_warnings(
        fmt::format("the workers mixed instruction sets ({}), so a repeat may give another model",
                    fmt::join(findings.instruction_sets, ", ")));
  }
}

}  // namespace

v1::RunResult Conclude(const RunData& data, const Findings& findings) {
  const size_t chosen = ChooseFinalist(findings);
  v1::RunResult result;
  v1::Summary& summary = *result.mutable_summary();
  *summary.mutable_fit() = FitOf(findings, chosen);
  *summary.mutable_baseline() = FitOf(findings, findings.programs.size() - 1);
  summary.set_baseline_width(findings.baseline_width);
  summary.set_error_kind(data.error_kind);
  summary.set_scored_rows(static_cast<uint32_t>(data.scored.rows.count()));

  *result.mutable_schema() = data.schema;
  result.set_generations(findings.generations);
  result.set_stop_reason(findings.stop_reason);
  AddWarnings(data, findings, findings.losses[chosen], result);
  return result;
}

v1::Model BuildModel(const v1::RunSpec& spec, const RunData& data, const Findings& findings,
                     const v1::RunResult& result) {
  v1::Model model;
  model.set_kgp_version(Version());
  *model.mutable_spec() = spec;
  if (result.generations() > 0) model.mutable_spec()->set_generations(result.generations());
  *model.mutable_schema() = data.schema;
  model.set_data_hash(data.hash);
  *model.mutable_summary() = result.summary();
  *model.mutable_rows() = RowsToProto(data.training);
  model.mutable_coefficients()->Add(findings.coefficients.begin(), findings.coefficients.end());
  return model;
}

}  // namespace kgp
