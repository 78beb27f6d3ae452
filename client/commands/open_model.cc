#include "client/commands/open_model.h"

#include <utility>

#include "client/io/header.h"
#include "client/io/numbers.h"
#include "client/io/target_labels.h"
#include "common/base/text.h"
#include "common/data/classes.h"
#include "common/model/model_file.h"

namespace kgp {

ExampleFile FileFor(const v1::RunSpec& spec, const std::string& path, const FileOptions& options,
                    Console& console) {
  return {path, WithMissing(options, spec.table()),
          [&console](const v1::Diagnostic& diagnostic) { console.Warn(diagnostic); }};
}

absl::StatusOr<OpenModel> OpenModelOf(const ModelOptions& options) {
  unsigned format_version = 0;
  KGP_ASSIGN_OR_RETURN(v1::Model model, ReadModel(options.model_path, &format_version));
  KGP_ASSIGN_OR_RETURN(Predictor predictor,
                       At(options.model_path, Predictor::Create(model, model.summary().fit())));
  return OpenModel{std::move(model), std::move(predictor), format_version};
}

ExampleFile QueryFile(const ModelOptions& options, const OpenModel& open, Console& console) {
  ExampleFile file = FileFor(open.model.spec(), options.data_path, options.file, console);
  file.used_features = open.predictor.used_features();
  return file;
}

Predictions PredictionsFor(const Predictor& predictor, const Examples& examples, size_t threads) {
  Predictions predictions = predictor.PredictOnThreads(examples.rows, threads);
  predictions.ApplyExposures(examples.exposures);
  return predictions;
}

absl::StatusOr<Uncertainty> UncertaintyOf(const OpenModel& open, Console& console) {
  KGP_ASSIGN_OR_RETURN(Uncertainty uncertainty, Uncertainty::Create(open.model, open.predictor));
  // One width has too little freedom to flatter its own error.
  const bool is_plain = open.model.summary().width() > 0;
  if (uncertainty.sample().kind == v1::ERROR_KIND_TRAINING && !is_plain) {
    console.Warn(Diagnose(
        "narrow-intervals",
        "the intervals come from the errors on training rows, which the formula may have been "
        "fitted to, so they may be too narrow"));
  }
  return uncertainty;
}

std::vector<RowUncertainty> FlagNovelties(std::vector<RowUncertainty> rows,
                                          const Examples& examples) {
  for (const size_t row : examples.rows_with_new_gaps) rows[row].is_unusual = true;
  for (const size_t row : examples.rows_with_new_labels) rows[row].is_unusual = true;
  return rows;
}

absl::StatusOr<Decision> DecisionOf(const v1::Column& target,
                                    const std::vector<std::string>& thresholds) {
  std::vector<Decision::Threshold> all;
  for (const std::string& entry : thresholds) {
    const auto fault = [&entry](const std::string& cause) {
      return BadInput("--threshold {}: {}", Quoted(entry), cause);
    };
    if (!HasClasses(target)) return fault("the model predicts numbers, which have no threshold");
    const size_t equals = entry.rfind('=');
    const double probability =
        equals == std::string::npos ? 0 : ParseNumber(entry.substr(equals + 1)).value_or(0);
    if (probability <= 0 || probability > 1)
      return fault("write LABEL=P, with a probability above 0 and at most 1");
    const std::optional<size_t> number = FindClass(LabelsOf(target), entry.substr(0, equals));
    if (!number)
      return fault("there is no such class. The classes are " + Listed(LabelsOf(target)));
    if (std::ranges::count(all, *number, &Decision::Threshold::number) > 0)
      return fault("that class already has a threshold");
    all.push_back({*number, probability});
  }
  return Decision(target, std::move(all));
}

absl::Status WriteResult(Spool& output, Console& console) {
  for (size_t written = 0; written < output.size();) {
    KGP_ASSIGN_OR_RETURN(const std::string text, output.Read(written));
    console.Result(text);
    written += text.size();
  }
  return absl::OkStatus();
}

}  // namespace kgp
