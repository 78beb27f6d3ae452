#include "client/commands/scoring.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "client/commands/diagnostic_tally.h"
#include "common/base/text.h"
#include "common/data/classes.h"
#include "common/data/duplicates.h"
#include "common/data/schema.h"
#include "common/measure/head.h"

namespace kgp {
namespace {

void WarnOfUnseenClasses(const Examples& examples, const v1::Column& column, Console& console) {
  if (!HasClasses(column)) return;
  const auto classes = static_cast<double>(column.classes_size());
  const auto is_unseen = [classes](double target) { return target >= classes; };
  const auto first = std::ranges::find_if(examples.targets, is_unseen);
  if (first == examples.targets.end()) return;
  console.Warn(
      Diagnose("unknown-class",
               fmt::format("{}, the first {}: the model has no class {}. They count as "
                           "wrong, and are left out of the log loss",
                           Counted(std::ranges::count_if(examples.targets, is_unseen), "row"),
                           OnLine(examples.path, examples.lines[first - examples.targets.begin()]),
                           Listed(examples.unseen_classes)),
               {.column = column.name()}));
}

std::vector<double> PerExposure(std::span<const double> values, const Examples& examples) {
  std::vector<double> rates(values.begin(), values.end());
  for (size_t row = 0; row < examples.exposures.size(); ++row)
    rates[row] = examples.exposures[row] > 0 ? rates[row] / examples.exposures[row] : 0;
  return rates;
}

size_t DuplicatesOf(const Examples& examples, const Rows& training, const v1::Column& target) {
  Rows rows = examples.rows;
  std::ranges::transform(PerExposure(examples.targets, examples), rows.targets().begin(),
                         [&target](double value) { return Standardise(target, value); });
  return CountRowsAmong(rows, training);
}

Predictions OfRows(const Predictions& all, const std::vector<uint32_t>& rows, size_t classes) {
  Predictions some{.values = Gather(all.values, rows)};
  for (const uint32_t row : rows)
    std::ranges::copy(std::span(all.probabilities).subspan(row * classes, classes),
                      std::back_inserter(some.probabilities));
  return some;
}

Comparison ScoresOf(const Predictions& own, const Predictions& baseline, const Examples& examples,
                    const v1::Column& target, const Decision& decision) {
  if (!HasClasses(target))
    return {ScoreNumbers(own.values, examples, target),
            ScoreNumbers(baseline.values, examples, target)};
  const auto outcomes = [&](const Predictions& each) {
    return ClassOutcomes{static_cast<size_t>(target.classes_size()), each.probabilities,
                         examples.targets, examples.weights, decision};
  };
  return {.classes = {{ScoreClasses(outcomes(own)), ScoreClasses(outcomes(baseline)),
                       ScoreRanking(outcomes(own)), ScoreRanking(outcomes(baseline))}}};
}

absl::Status JudgeDistributions(const v1::Model& model, const Predictor& predictor,
                                const ScoringOptions& options, ScoredFile& scored) {
  // A distribution is far larger than its scores.
  constexpr size_t kRowsAtOnce = 8192;
  const double level = options.level.value_or(kUsualLevel);
  const absl::StatusOr<Uncertainty> uncertainty = Uncertainty::Create(model, predictor);
  // Errors that a model keeps must be sound. An old one that keeps none may fail to make them.
  if (!uncertainty.ok() && (model.has_compact() || !model.exam().rows().empty()))
    return uncertainty.status();
  const absl::Status status =
      uncertainty.ok() ? uncertainty->CheckLevel(level) : uncertainty.status();
  if (!status.ok()) return options.level ? status : absl::OkStatus();
  const Examples& examples = scored.examples;
  for (const Range& block : Blocks({0, examples.targets.size()}, kRowsAtOnce)) {
    const std::vector<uint32_t> rows = IndicesIn(block);
    for (const RowUncertainty& own :
         uncertainty->For(Slice(examples.rows, block), Gather(examples.exposures, rows),
                          {Gather(scored.predictions, rows)}, options.threads))
      scored.judged.push_back(
          Judge(own.distribution, examples.targets[scored.judged.size()], level));
  }
  scored.comparison.distribution = ScoreDistributions(scored.judged, level);
  return absl::OkStatus();
}

}  // namespace

Scores ScoreNumbers(std::span<const double> predictions, const Examples& examples,
                    const v1::Column& target) {
  const Scores of_rates =
      Score(PerExposure(predictions, examples), PerExposure(examples.targets, examples),
            OwnDeviation(target), examples.weights);
  if (examples.exposures.empty()) return of_rates;
  Scores scores = Score(predictions, examples.targets, 0);
  scores.nmse = of_rates.nmse;
  return scores;
}

absl::StatusOr<ScoredFile> Compare(const v1::Model& model, const Predictor& own,
                                   const Examples& examples, const ScoringOptions& options,
                                   Console& console) {
  KGP_ASSIGN_OR_RETURN(const Decision decision, DecisionOf(own.target(), options.thresholds));
  const Predictions owns = PredictionsFor(own, examples, options.threads);
  Predictions baselines = owns;
  if (!model.has_compact()) {
    KGP_ASSIGN_OR_RETURN(const Predictor baseline,
                         Predictor::Create(model, model.summary().baseline()));
    baselines = PredictionsFor(baseline, examples, options.threads);
  }
  DiagnosticTally tally;
  tally.Add(examples, owns);
  tally.Warn(own, console);
  WarnOfUnseenClasses(examples, own.target(), console);

  std::vector<uint32_t> answered = IndicesIn({0, examples.rows.count()});
  const size_t unanswered = std::erase_if(
      answered, [&](uint32_t row) { return std::isnan(owns.values[row] - baselines.values[row]); });
  ScoredFile scored{{.rows = Gather(examples.rows, answered),
                     .targets = Gather(examples.targets, answered),
                     .weights = Gather(examples.weights, answered),
                     .exposures = Gather(examples.exposures, answered),
                     .lines = Gather(examples.lines, answered)}};
  const std::vector<double>& weights = scored.examples.weights;
  if (answered.empty() || (!weights.empty() && std::ranges::max(weights) == 0)) {
    return Error(absl::StatusCode::kFailedPrecondition,
                 "no row can be scored, since none has a prediction: {}",
                 WhyNoAnswer(own.program()));
  }
  const size_t classes = own.target().classes().size();
  Predictions kept = OfRows(owns, answered, classes);
  scored.comparison =
      ScoresOf(kept, OfRows(baselines, answered, classes), scored.examples, own.target(), decision);
  scored.comparison.duplicate_rows = DuplicatesOf(scored.examples, own.training(), own.target());
  scored.comparison.has_baseline = !model.has_compact();
  scored.comparison.unanswered_rows = unanswered;
  scored.predictions = std::move(kept.values);
  scored.probabilities = std::move(kept.probabilities);
  if (classes == 0) KGP_RETURN_IF_ERROR(JudgeDistributions(model, own, options, scored));
  return scored;
}

absl::StatusOr<ScoredFile> ScoreFile(const ModelOptions& options, const OpenModel& open,
                                     Console& console) {
  const ExampleFile file = FileFor(open.model.spec(), options.data_path, options.file, console);
  KGP_ASSIGN_OR_RETURN(const Examples examples, ReadExamples(file, open.model.schema()));
  return At(options.model_path,
            Compare(open.model, open.predictor, examples,
                    {options.threads, options.interval, options.thresholds}, console));
}

void WarnOfTestRows(const TrainingData& data, Console& console) {
  if (!data.test) return;
  DiagnosticTally tally;
  tally.Add(*data.test, {.far_rows = FeatureRanges(data.training).FarRows(data.test->rows)});
  tally.Warn(console);
  WarnOfUnseenClasses(*data.test, data.schema.target(), console);
  if (const size_t count = DuplicatesOf(*data.test, data.training, data.schema.target()); count > 0)
    console.Note(fmt::format("Duplicates of training rows: {} of the {}", Grouped(count),
                             Counted(data.test->rows.count(), "test row")));
}

}  // namespace kgp
