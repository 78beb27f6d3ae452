#include "client/commands/model_commands.h"

#include <cmath>
#include <set>
#include <utility>

#include "client/commands/doubt_tally.h"
#include "client/output/prediction_lines.h"
#include "common/data/schema.h"
#include "common/model/model_file.h"

namespace kgp {
namespace {

absl::StatusOr<Intervals> IntervalsOf(const OpenModel& open, double level, Console& console) {
  KGP_ASSIGN_OR_RETURN(const Exam exam, ExamOf(open.model, open.predictor));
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

ExampleFile FileFor(const v1::RunSpec& spec, const std::string& path, const FileOptions& options,
                    Console& console) {
  return {path, WithMissing(options, spec.table()),
          [&console](const std::string& warning) { console.Warn(warning); }};
}

absl::StatusOr<OpenModel> OpenModelOf(const ModelOptions& options) {
  KGP_ASSIGN_OR_RETURN(v1::Model model, ReadModel(options.model_path));
  KGP_ASSIGN_OR_RETURN(Predictor predictor,
                       At(options.model_path, Predictor::Create(model, model.summary().fit())));
  return OpenModel{std::move(model), std::move(predictor)};
}

absl::Status WriteResult(Spool& output, Console& console) {
  for (size_t written = 0; written < output.size();) {
    KGP_ASSIGN_OR_RETURN(const std::string text, output.Read(written));
    console.Result(text);
    written += text.size();
  }
  return absl::OkStatus();
}

absl::Status PredictCommand(const ModelOptions& options, Console& console) {
  KGP_ASSIGN_OR_RETURN(const OpenModel open, OpenModelOf(options));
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
    PredictedRows rows{.predictions = predictions.values, .kept = part.kept};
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
  KGP_ASSIGN_OR_RETURN(const v1::Model model, ReadModel(options.model_path));
  KGP_ASSIGN_OR_RETURN(const Examples examples,
                       ReadExamples(FileFor(model.spec(), options.data_path, options.file, console),
                                    model.schema()));
  KGP_ASSIGN_OR_RETURN(const Comparison scores,
                       At(options.model_path, Compare(model, examples, console)));
  MakeReporter(options.json, console)->ReportScores(scores);
  return absl::OkStatus();
}

size_t RowsAmong(const Examples& examples, const Predictor& predictor) {
  const auto values_of = [](const Rows& rows, size_t row, double target) {
    std::vector<float> values = RowAt(rows, row);
    values.push_back(static_cast<float>(target));
    return values;
  };
  const Rows& training = predictor.training();
  std::set<std::vector<float>> known;
  for (size_t row = 0; row < training.count(); ++row)
    known.insert(values_of(training, row, training.targets()[row]));
  size_t count = 0;
  for (size_t row = 0; row < examples.targets.size(); ++row) {
    const double target = Standardise(predictor.target(), examples.targets[row]);
    if (!std::isnan(target)) count += known.count(values_of(examples.rows, row, target));
  }
  return count;
}

absl::StatusOr<Comparison> Compare(const v1::Model& model, const Examples& examples,
                                   Console& console) {
  KGP_ASSIGN_OR_RETURN(const Predictor own, Predictor::Create(model, model.summary().fit()));
  KGP_ASSIGN_OR_RETURN(const Predictor baseline,
                       Predictor::Create(model, model.summary().baseline()));
  const Predictions predictions = own.Predict(examples.rows);
  DoubtTally doubts;
  doubts.Add(examples, predictions);
  doubts.Warn(own, console);
  const double deviation = OwnDeviation(model.schema().target());
  return Comparison{
      Score(predictions.values, examples.targets, deviation, examples.weights),
      Score(baseline.Predict(examples.rows).values, examples.targets, deviation, examples.weights)};
}

}  // namespace kgp
