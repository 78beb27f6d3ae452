#include "client/commands/model_commands.h"

#include "common/base/text.h"
#include "common/data/schema.h"
#include "common/model/model_file.h"
#include "common/model/predictor.h"
#include "common/program/head.h"

namespace kgp {
namespace {

void WarnOfDoubts(const Predictor& predictor, const Predictions& predictions,
                  const Examples& examples, Console& console) {
  const auto warn = [&](const std::vector<size_t>& rows, std::string_view doubt) {
    if (rows.empty()) return;
    console.Warn(fmt::format("{}, the first on line {}: {}", Counted(rows.size(), "row"),
                             examples.lines[rows.front()], doubt));
  };
  warn(examples.rows_with_new_gaps,
       "a number is missing that every training row had, so a typical one fills in");
  warn(examples.rows_with_new_labels,
       "a label is not one that the model knows, so it matches none");
  warn(predictions.far_rows, "far outside the training data, so the prediction means little");
  warn(predictions.unweighted_rows,
       fmt::format("{}, so the prediction is the training mean", WhyNoAnswer(predictor.program())));
}

}  // namespace

absl::Status PredictCommand(const ModelOptions& options, Console& console) {
  KGP_ASSIGN_OR_RETURN(const v1::Model model, ReadModel(options.model_path));
  KGP_ASSIGN_OR_RETURN(const Predictor predictor,
                       At(options.model_path, Predictor::Create(model, model.summary().fit())));
  KGP_ASSIGN_OR_RETURN(const Examples examples,
                       ReadExamples(options.data_path, model.schema(), Target::kSkip));
  const Predictions predictions = predictor.Predict(examples.rows);
  WarnOfDoubts(predictor, predictions, examples, console);

  if (examples.first_gap_line > 0) {
    console.Warn(fmt::format(
        "line {} is an empty row. Such rows get no prediction, so the later ones move up",
        examples.first_gap_line));
  }

  std::string text = options.json ? "" : "prediction\n";
  for (const double value : predictions.values) {
    text += options.json ? fmt::format("{{\"type\":\"prediction\",\"prediction\":{}}}\n", value)
                         : fmt::format("{}\n", value);
  }
  console.Result(text);
  return absl::OkStatus();
}

absl::Status ScoreCommand(const ModelOptions& options, Console& console) {
  KGP_ASSIGN_OR_RETURN(const v1::Model model, ReadModel(options.model_path));
  KGP_ASSIGN_OR_RETURN(const Examples examples,
                       ReadExamples(options.data_path, model.schema(), Target::kRead));
  KGP_ASSIGN_OR_RETURN(const Comparison scores,
                       At(options.model_path, Compare(model, examples, console)));
  MakeReporter(options.json, console)->ReportScores(scores);
  return absl::OkStatus();
}

absl::StatusOr<Comparison> Compare(const v1::Model& model, const Examples& examples,
                                   Console& console) {
  KGP_ASSIGN_OR_RETURN(const Predictor own, Predictor::Create(model, model.summary().fit()));
  KGP_ASSIGN_OR_RETURN(const Predictor baseline,
                       Predictor::Create(model, model.summary().baseline()));
  const Predictions predictions = own.Predict(examples.rows);
  WarnOfDoubts(own, predictions, examples, console);
  const double deviation = OwnDeviation(model.schema().target());
  return Comparison{
      Score(predictions.values, examples.targets, deviation, examples.weights),
      Score(baseline.Predict(examples.rows).values, examples.targets, deviation, examples.weights)};
}

}  // namespace kgp
