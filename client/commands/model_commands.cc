#include "client/commands/model_commands.h"

#include "client/commands/diagnostic_tally.h"
#include "client/commands/scoring.h"
#include "client/explain/reason_words.h"
#include "client/io/numbers.h"
#include "client/output/prediction_lines.h"
#include "common/data/classes.h"

namespace kgp {

namespace {

absl::Status CheckQuestions(const ModelOptions& options, const v1::Column& target) {
  if (HasClasses(target) && (options.interval || !options.quantiles.empty()))
    return BadInput("{} predicts classes, which have no {}. Use --probabilities",
                    options.model_path, options.interval ? "interval" : "quantiles");
  if (options.shows_probabilities && !HasClasses(target))
    return BadInput("{} predicts numbers, which have no probabilities. Use --interval",
                    options.model_path);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<double>> QuantilesAskedFor(const ModelOptions& options) {
  std::vector<double> all;
  for (const std::string& text : options.quantiles) {
    const double probability = ParseNumber(text).value_or(0);
    if (std::ranges::count(all, probability) > 0)
      return BadInput("--quantiles has {} twice", probability);
    all.push_back(probability);
  }
  return all;
}

absl::StatusOr<Uncertainty> UncertaintyFor(const OpenModel& open, std::optional<double> level,
                                           std::span<const double> quantiles, Console& console) {
  KGP_ASSIGN_OR_RETURN(Uncertainty uncertainty, UncertaintyOf(open, console));
  if (level) KGP_RETURN_IF_ERROR(uncertainty.CheckLevel(*level));
  for (const double probability : quantiles)
    KGP_RETURN_IF_ERROR(uncertainty.CheckQuantile(probability));
  return uncertainty;
}

absl::Status PredictCommand(const ModelOptions& options, Console& console) {
  KGP_ASSIGN_OR_RETURN(const OpenModel open, OpenModelOf(options));
  const v1::Column& target = open.predictor.target();
  KGP_RETURN_IF_ERROR(CheckQuestions(options, target));
  KGP_ASSIGN_OR_RETURN(const Decision decision, DecisionOf(target, options.thresholds));
  KGP_ASSIGN_OR_RETURN(const std::vector<double> quantiles, QuantilesAskedFor(options));
  std::optional<Uncertainty> uncertainty;
  if (options.interval || !quantiles.empty()) {
    KGP_ASSIGN_OR_RETURN(uncertainty, At(options.model_path, UncertaintyFor(open, options.interval,
                                                                            quantiles, console)));
  }

  std::optional<Shapley> shapley;
  if (options.shows_contributions || options.reasons > 0)
    shapley.emplace(open.predictor, open.model.schema());
  std::vector<std::string> contributing;
  if (shapley && options.shows_contributions) {
    for (const SourceColumn& column : shapley->columns()) contributing.push_back(column.name);
  }

  // The output waits for the last row, so that a bad file leaves no half of it behind.
  Spool output;
  DiagnosticTally tally;
  const auto predict = [&](const Examples& part) {
    Predictions predictions = PredictionsFor(open.predictor, part, options.threads);
    predictions.Decide(decision);
    tally.Add(part, predictions);
    PredictedRows rows{.examples = part,
                       .predictions = predictions.values,
                       .level = options.interval,
                       .quantiles = quantiles,
                       .labels = LabelsOf(target),
                       .probabilities = predictions.probabilities,
                       .shows_probabilities = options.shows_probabilities,
                       .contributing = contributing,
                       .shown_reasons = options.reasons};
    if (shapley)
      rows.reasons =
          ReasonsFor(*shapley, open.model.schema(), part, predictions.values, options.threads);
    if (uncertainty)
      rows.uncertainties = FlagNovelties(
          uncertainty->For(part.rows, part.exposures, predictions, options.threads), part);
    if (options.json) return output.Append(PredictionJson(rows));
    return output.Append((output.size() == 0 ? PredictionHeader(rows) : "") + PredictionCsv(rows));
  };
  ExampleFile file = QueryFile(options, open, console);
  if (uncertainty) file.used_features = uncertainty->used_features();
  file.needs_cells = shapley.has_value();
  KGP_RETURN_IF_ERROR(ReadQueries(file, open.model.schema(), options.kept, predict));
  tally.Warn(open.predictor, console);
  return WriteResult(output, console);
}

absl::Status ScoreCommand(const ModelOptions& options, Console& console) {
  KGP_ASSIGN_OR_RETURN(const OpenModel open, OpenModelOf(options));
  if (options.interval && HasClasses(open.predictor.target()))
    return BadInput("{} predicts classes, which have no interval", options.model_path);
  KGP_ASSIGN_OR_RETURN(const ScoredFile scored, ScoreFile(options, open, console));
  MakeReporter(options.json, console)->ReportScores(scored.comparison);
  return absl::OkStatus();
}

}  // namespace kgp
