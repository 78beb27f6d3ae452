#include "client/commands/explain_commands.h"

#include <cmath>
#include <filesystem>

#include "client/commands/delivery.h"
#include "client/commands/diagnostic_tally.h"
#include "client/commands/scoring.h"
#include "client/explain/account.h"
#include "client/explain/model_facts.h"
#include "client/explain/row_account.h"
#include "client/explain/typesetting.h"
#include "client/output/json_line.h"
#include "client/report/page.h"
#include "common/base/text.h"
#include "common/data/classes.h"
#include "common/data/schema.h"
#include "common/measure/head.h"
#include "common/model/model_file.h"
#include "common/model/out_of_sample.h"

namespace kgp {
namespace {

std::string NoAccount(const Examples& examples, size_t row, bool as_json) {
  if (!as_json) return fmt::format("\nLine {}: no prediction\n", examples.lines[row]);
  return JsonLine("explanation", {{"line", examples.lines[row]},
                                  {"id", examples.ids.empty() ? Json() : Json(examples.ids[row])},
                                  {"prediction", nullptr},
                                  {"neighbours", Json::array()}});
}

absl::Status ExplainRows(const ModelOptions& options, const OpenModel& open,
                         const std::vector<Importance>& importances, Spool& output,
                         Console& console) {
  const RowAccount account(open.model, open.predictor.training(), importances);
  if (!options.json) KGP_RETURN_IF_ERROR(output.Append(account.Heading()));
  DiagnosticTally tally;
  const auto explain = [&](const Examples& part) -> absl::Status {
    const Predictions predictions = PredictionsFor(open.predictor, part, 1);
    tally.Add(part, predictions);
    const auto write = [&](const RowAccount::Query& query) {
      if (std::isnan(query.prediction))
        return output.Append(NoAccount(part, query.row, options.json));
      return output.Append(options.json ? account.JsonText(query) : account.Text(query));
    };
    KGP_ASSIGN_OR_RETURN(const std::vector<Support> supports,
                         SupportOf(open.predictor, part.rows, options.neighbours));
    const ClassOutcomes outcomes{static_cast<size_t>(open.predictor.target().classes_size()),
                                 predictions.probabilities};
    for (size_t row = 0; row < supports.size(); ++row)
      KGP_RETURN_IF_ERROR(
          write({part, row, predictions.values[row], supports[row], outcomes.Of(row)}));
    return absl::OkStatus();
  };
  ExampleFile file = FileFor(open.model.spec(), options.data_path, options.file, console);
  file.named_by = open.model.spec().table();
  KGP_RETURN_IF_ERROR(ReadQueries(file, open.model.schema(), {}, explain));
  tally.Warn(open.predictor, console);
  return absl::OkStatus();
}

absl::StatusOr<Evidence> EvidenceOutOfSample(const OpenModel& open) {
  KGP_ASSIGN_OR_RETURN(const OutOfSample sample, OutOfSampleOf(open.model, open.predictor));
  Evidence evidence{ScoredRowsInWords(sample.kind, sample.rows.size()),
                    OutcomesOf(open.predictor, sample)};
  if (HasClasses(open.predictor.target())) {
    evidence.weights = Gather(open.predictor.training().weights(), sample.rows);
    return evidence;
  }
  KGP_ASSIGN_OR_RETURN(const Uncertainty uncertainty,
                       Uncertainty::Create(open.model, open.predictor));
  if (!uncertainty.CheckLevel(kUsualLevel).ok()) return evidence;
  for (const Distribution& own : uncertainty.OfSample())
    evidence.judged.push_back(
        Judge(own, uncertainty.sample_targets()[evidence.judged.size()], kUsualLevel));
  return evidence;
}

absl::StatusOr<Evidence> EvidenceOfFile(const ModelOptions& options, const OpenModel& open,
                                        Console& console) {
  KGP_ASSIGN_OR_RETURN(const ScoredFile scored, ScoreFile(options, open, console));
  const Examples& examples = scored.examples;
  const v1::Column& target = open.predictor.target();
  const size_t count = examples.targets.size();
  Predictions of_the_mean{std::vector(count, OwnMean(target))};
  of_the_mean.ApplyExposures(examples.exposures);
  const Scores mean = ScoreNumbers(of_the_mean.values, examples, target);
  // The page may travel, and the folder is nobody else's business.
  const std::string name = std::filesystem::path(FileName(options.data_path)).filename();
  Evidence evidence{
      fmt::format("{} of {}", Counted(count, "row"), name),
      {HasClasses(target) ? scored.probabilities : scored.predictions, examples.targets},
      Evidence::Marks{scored.comparison, mean},
      examples.weights,
      scored.judged};
  if (const size_t seen = scored.comparison.duplicate_rows; seen > 0)
    evidence.rows_in_words += fmt::format(", {} of which the model was trained on", Grouped(seen));
  if (const size_t others = scored.comparison.unanswered_rows; others > 0)
    evidence.rows_in_words += fmt::format("; {} more got no prediction", Grouped(others));
  return evidence;
}

}  // namespace

absl::Status ExplainCommand(const ModelOptions& options, Console& console) {
  KGP_ASSIGN_OR_RETURN(const OpenModel open, OpenModelOf(options));
  if (!options.data_path.empty() && IsDirect(open.predictor.program())) {
    return BadInput(
        "{} is a plain formula, so no training rows stand behind its predictions. Leave out {}",
        options.model_path, options.data_path);
  }
  const v1::Schema& schema = open.model.schema();
  const Equations equations = EquationsOf(open.predictor, schema);
  const std::vector<Importance> importances = Sensitivity(open.predictor, schema).Importances();
  Spool output;
  KGP_RETURN_IF_ERROR(output.Append(options.json ? AccountJson(equations, importances, open.model)
                                                 : AccountText(equations, importances, schema)));
  if (!options.data_path.empty())
    KGP_RETURN_IF_ERROR(ExplainRows(options, open, importances, output, console));
  return WriteResult(output, console);
}

absl::Status ReportCommand(const ModelOptions& options, Console& console) {
  KGP_RETURN_IF_ERROR(CheckOut(options));
  KGP_ASSIGN_OR_RETURN(const OpenModel open, OpenModelOf(options));
  KGP_ASSIGN_OR_RETURN(const Evidence evidence,
                       options.data_path.empty() ? At(options.model_path, EvidenceOutOfSample(open))
                                                 : EvidenceOfFile(options, open, console));
  return Deliver(options, "report", ReportPage(open.model, open.predictor, evidence), console);
}

absl::Status InfoCommand(const ModelOptions& options, Console& console) {
  unsigned version = 0;
  KGP_ASSIGN_OR_RETURN(const v1::Model model, ReadModel(options.model_path, &version));
  console.Result(options.json ? FactsJson(model, version) : FactsText(model, version));
  return absl::OkStatus();
}

}  // namespace kgp
