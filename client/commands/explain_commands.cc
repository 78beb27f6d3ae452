#include "client/commands/explain_commands.h"

#include <cmath>
#include <optional>

#include "client/commands/diagnostic_tally.h"
#include "client/explain/account.h"
#include "client/explain/model_facts.h"
#include "client/explain/reason_words.h"
#include "client/explain/row_account.h"
#include "client/output/json_line.h"
#include "common/measure/head.h"
#include "common/model/model_file.h"

namespace kgp {
namespace {

constexpr size_t kUsualReasons = 5;

std::string NoAccount(const Examples& examples, size_t row, bool as_json) {
  if (!as_json) return fmt::format("Line {}: no prediction\n", examples.lines[row]);
  return JsonLine("explanation", {{"line", examples.lines[row]},
                                  {"id", examples.ids.empty() ? Json() : Json(examples.ids[row])},
                                  {"prediction", nullptr},
                                  {"neighbours", Json::array()}});
}

absl::StatusOr<std::vector<Support>> SupportOfNeighbours(
    const Predictor& predictor, const Rows& queries,
    const std::vector<std::vector<SimilarRow>>& neighbours) {
  std::vector<std::vector<uint32_t>> rows(neighbours.size());
  for (size_t query = 0; query < rows.size(); ++query) {
    for (const SimilarRow& neighbour : neighbours[query]) rows[query].push_back(neighbour.row);
  }
  return SupportOf(predictor, queries, rows);
}

std::vector<std::vector<SimilarRow>> NeighboursOf(const std::optional<Similarity>& similarity,
                                                  const Rows& rows, size_t count) {
  if (similarity) return similarity->Neighbours(rows, count);
  return std::vector<std::vector<SimilarRow>>(rows.count());
}

absl::Status ExplainRows(const ModelOptions& options, const OpenModel& open,
                         const std::vector<Importance>& importances, Spool& output,
                         Console& console) {
  const Predictor& predictor = open.predictor;
  const RowAccount account(open.model, predictor, importances,
                           options.reasons > 0 ? options.reasons : kUsualReasons);
  const Shapley shapley(predictor, open.model.schema());
  const bool reads_rows = !predictor.is_compact() && !IsDirect(predictor.program());
  const std::optional<Similarity> similarity =
      reads_rows ? Similarity::Of(predictor) : std::nullopt;
  const auto text_of = [&](const RowAccount::Query& query, const Support* support) {
    return options.json ? account.JsonText(query, support) : account.Text(query);
  };
  DiagnosticTally tally;
  const auto explain = [&](const Examples& part) -> absl::Status {
    const Predictions predictions = PredictionsFor(predictor, part, options.threads);
    tally.Add(part, predictions);
    const std::vector<RowReasons> reasons =
        ReasonsFor(shapley, open.model.schema(), part, predictions.values, options.threads);
    const auto neighbours = NeighboursOf(similarity, part.rows, options.neighbours);
    std::vector<Support> supports;
    if (options.json && reads_rows) {
      KGP_ASSIGN_OR_RETURN(supports, SupportOfNeighbours(predictor, part.rows, neighbours));
    }
    const ClassOutcomes outcomes{static_cast<size_t>(predictor.target().classes_size()),
                                 predictions.probabilities};
    for (size_t row = 0; row < part.rows.count(); ++row) {
      const RowAccount::Query query{
          part, row, predictions.values[row], outcomes.Of(row), reasons[row], neighbours[row]};
      const std::string gap = options.json || output.size() == 0 ? "" : "\n";
      KGP_RETURN_IF_ERROR(
          output.Append(gap + (std::isnan(query.prediction)
                                   ? NoAccount(part, row, options.json)
                                   : text_of(query, supports.empty() ? nullptr : &supports[row]))));
    }
    return absl::OkStatus();
  };
  ExampleFile file = QueryFile(options, open, console);
  file.named_by = open.model.spec().table();
  file.needs_cells = true;
  KGP_RETURN_IF_ERROR(ReadQueries(file, open.model.schema(), {}, explain));
  tally.Warn(predictor, console);
  return absl::OkStatus();
}

}  // namespace

absl::Status ExplainCommand(const ModelOptions& options, Console& console) {
  KGP_ASSIGN_OR_RETURN(const OpenModel open, OpenModelOf(options));
  const v1::Schema& schema = open.model.schema();
  const bool has_rows = !options.data_path.empty();
  const bool has_overview = options.json || (!has_rows && !options.shows_formula);
  const Overview overview = has_overview
                                ? OverviewOf(open.model, open.predictor)
                                : Overview{.importances = ImportancesOf(open.predictor, schema)};
  Spool output;
  if (has_overview) {
    KGP_RETURN_IF_ERROR(output.Append(
        options.json ? AccountJson(EquationsOf(open.predictor, schema), overview, open.model)
                     : OverviewText(overview)));
  }
  if (has_rows)
    KGP_RETURN_IF_ERROR(ExplainRows(options, open, overview.importances, output, console));
  if (options.shows_formula && !options.json) {
    KGP_RETURN_IF_ERROR(
        output.Append((has_rows ? "\n" : "") + FormulaText(EquationsOf(open.predictor, schema),
                                                           overview.importances, schema)));
  }
  return WriteResult(output, console);
}

absl::Status InfoCommand(const ModelOptions& options, Console& console) {
  unsigned version = 0;
  KGP_ASSIGN_OR_RETURN(const v1::Model model, ReadModel(options.model_path, &version));
  console.Result(options.json ? FactsJson(model, version) : FactsText(model, version));
  return absl::OkStatus();
}

}  // namespace kgp
