#include "client/commands/model_commands.h"

#include "client/commands/doubt_tally.h"
#include "client/output/prediction_lines.h"
#include "client/table/spool.h"
#include "common/data/schema.h"
#include "common/model/model_file.h"
#include "common/model/predictor.h"

namespace kgp {

ExampleFile FileFor(const v1::RunSpec& spec, const std::string& path, const FileOptions& options,
                    Console& console) {
  return {path, WithMissing(options, spec.table()),
          [&console](const std::string& warning) { console.Warn(warning); }};
}

absl::Status PredictCommand(const ModelOptions& options, Console& console) {
  KGP_ASSIGN_OR_RETURN(const v1::Model model, ReadModel(options.model_path));
  KGP_ASSIGN_OR_RETURN(const Predictor predictor,
                       At(options.model_path, Predictor::Create(model, model.summary().fit())));
  // The output waits for the last row, so that a bad file leaves no half of it behind.
  Spool output;
  DoubtTally doubts;
  const auto predict = [&](const Examples& part) {
    const Predictions predictions = predictor.Predict(part.rows);
    doubts.Add(part, predictions);
    if (options.json) return output.Append(PredictionJson(predictions.values, part.kept));
    return output.Append((output.size() == 0 ? PredictionHeader(part.kept) : "") +
                         PredictionCsv(predictions.values, part.kept));
  };
  KGP_RETURN_IF_ERROR(ReadQueries(FileFor(model.spec(), options.data_path, options.file, console),
                                  model.schema(), options.kept, predict));
  doubts.Warn(predictor, console);
  for (size_t written = 0; written < output.size();) {
    KGP_ASSIGN_OR_RETURN(const std::string text, output.Read(written));
    console.Result(text);
    written += text.size();
  }
  return absl::OkStatus();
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
