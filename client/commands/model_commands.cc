#include "client/commands/model_commands.h"

#include "client/commands/doubt_tally.h"
#include "client/output/prediction_lines.h"
#include "common/data/classes.h"

namespace kgp {
namespace {

absl::StatusOr<Intervals> IntervalsOf(const OpenModel& open, double level, Console& console) {
  KGP_ASSIGN_OR_RETURN(const Exam exam, ExamForIntervals(open.model, open.predictor));
  KGP_ASSIGN_OR_RETURN(Intervals intervals, Intervals::Create(open.predictor, exam, level));
  // One width has too little freedom to flatter its own error.
  const bool is_plain =
      open.model.summary().width() > 0 && open.predictor.training().groups().empty();
  if (exam.kind == v1::ERROR_KIND_TRAINING && !is_plain) {
    console.Warn(
        "the intervals come from the errors on training rows, which the formula may have been "
        "fitted to, so they may be too narrow");
  }
  return intervals;
}

std::vector<Interval> FlagNovelties(std::vector<Interval> intervals, const Examples& examples) {
  for (const size_t row : examples.rows_with_new_gaps) intervals[row].is_unusual = true;
  for (const size_t row : examples.rows_with_new_labels) intervals[row].is_unusual = true;
  return intervals;
}

}  // namespace

absl::Status PredictCommand(const ModelOptions& options, Console& console) {
  KGP_ASSIGN_OR_RETURN(const OpenModel open, OpenModelOf(options));
  const std::vector<std::string> labels = LabelsOf(open.predictor.target());
  if (options.interval && !labels.empty())
    return BadInput("{} predicts classes, which have no interval. Use --probabilities",
                    options.model_path);
  if (options.shows_probabilities && labels.empty())
    return BadInput("{} predicts numbers, which have no probabilities. Use --interval",
                    options.model_path);
  std::optional<Intervals> intervals;
  if (options.interval) {
    KGP_ASSIGN_OR_RETURN(intervals,
                         At(options.model_path, IntervalsOf(open, *options.interval, console)));
  }
  // The output waits for the last row, so that a bad file leaves no half of it behind.
  Spool output;
  DoubtTally doubts;
  const auto predict = [&](const Examples& part) {
    const Predictions predictions = open.predictor.Predict(part.rows);
    doubts.Add(part, predictions);
    PredictedRows rows{.predictions = predictions.values,
                       .kept = part.kept,
                       .labels = labels,
                       .probabilities = predictions.probabilities,
                       .shows_probabilities = options.shows_probabilities};
    if (intervals) rows.intervals = FlagNovelties(intervals->For(part.rows, predictions), part);
    if (options.json) return output.Append(PredictionJson(rows));
    return output.Append((output.size() == 0 ? PredictionHeader(rows) : "") + PredictionCsv(rows));
  };
  KGP_RETURN_IF_ERROR(
      ReadQueries(FileFor(open.model.spec(), options.data_path, options.file, console),
                  open.model.schema(), options.kept, predict));
  doubts.Warn(open.predictor, console);
  return WriteResult(output, console);
}

absl::Status ScoreCommand(const ModelOptions& options, Console& console) {
  KGP_ASSIGN_OR_RETURN(const OpenModel open, OpenModelOf(options));
  KGP_ASSIGN_OR_RETURN(const ScoredFile scored, ScoreFile(options, open, console));
  MakeReporter(options.json, console)->ReportScores(scored.comparison);
  return absl::OkStatus();
}

}  // namespace kgp
