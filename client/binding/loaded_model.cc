#include "client/binding/loaded_model.h"

#include <algorithm>
#include <iterator>
#include <span>

#include <fmt/format.h>

#include "client/commands/diagnostic_tally.h"
#include "client/explain/equations.h"
#include "client/explain/model_facts.h"
#include "client/explain/overview.h"
#include "client/explain/typesetting.h"
#include "client/io/header.h"
#include "client/output/json_line.h"
#include "client/output/scores_json.h"
#include "common/base/bounds.h"
#include "common/model/explanation/importance.h"
#include "common/model/model_file.h"
#include "common/model/pair_matrix.h"

namespace kgp {
namespace {

// A block has about this many pairs of rows, which take well under a second.
constexpr size_t kPairsInABlock = size_t{1} << 23;
constexpr size_t kFewestRowsInABlock = 256;

Console::WarningSink Into(Diagnostics& warnings) {
  return [&warnings](const v1::Diagnostic& diagnostic) { warnings.push_back(diagnostic); };
}

absl::Status ForEachBlock(const Rows& rows, size_t others, const LoadedModel::CheckIn& check_in,
                          const std::function<absl::Status(const Rows&)>& consume) {
  const size_t most = kFewestRowsInABlock + (kPairsInABlock / std::max<size_t>(others, 1));
  for (const Range& block : Blocks({0, rows.count()}, most)) {
    KGP_RETURN_IF_ERROR(check_in());
    KGP_RETURN_IF_ERROR(consume(Slice(rows, block)));
  }
  return absl::OkStatus();
}

void AddPredictions(const Predictions& predictions, size_t classes, Answer& answer) {
  for (size_t row = 0; row < predictions.values.size(); ++row) {
    answer.values.push_back(predictions.values[row]);
    std::ranges::copy(std::span(predictions.probabilities).subspan(row * classes, classes),
                      std::back_inserter(answer.values));
  }
}

// The training file's columns, but for those that Python's fit takes apart from X.
std::vector<std::string> InputColumns(const v1::Model& model) {
  const v1::Schema& schema = model.schema();
  std::vector<std::string> used;
  for (const SourceColumn& column : SourceColumns(schema)) used.push_back(column.name);
  if (schema.weight_is_exposure() && std::ranges::count(used, schema.weight()) == 0)
    used.push_back(schema.weight());
  if (schema.columns().empty()) return used;
  const Header header({schema.columns().begin(), schema.columns().end()});
  std::vector<std::string> names = header.names();
  const v1::RunSpec::Table& table = model.spec().table();
  for (const std::string& role : {schema.target().name(), table.weight(), table.group()}) {
    const absl::StatusOr<size_t> place = header.FindByNameOrNumber(role);
    if (place.ok() && std::ranges::count(used, header.names()[*place]) == 0)
      std::erase(names, header.names()[*place]);
  }
  return names;
}

// The spec's keys that pick among those columns, with names in place of numbers.
Json ChoicesJson(const v1::Model& model) {
  const Header header({model.schema().columns().begin(), model.schema().columns().end()});
  const std::vector<std::string> inputs = InputColumns(model);
  const v1::RunSpec::Table& table = model.spec().table();
  Json choices = Json::object();
  const auto add = [&](const char* key, const auto& references) {
    for (const std::string& reference : references) {
      const absl::StatusOr<size_t> place = header.FindByNameOrNumber(reference);
      if (place.ok() && std::ranges::count(inputs, header.names()[*place]) > 0)
        choices[key].push_back(header.names()[*place]);
    }
  };
  add("features", table.features());
  add("ignore", table.ignore());
  add("id", table.id());
  if (!table.time().empty()) add("time", std::span(&table.time(), 1));
  if (choices.contains("time")) choices["time"] = Json(choices["time"].front());
  if (model.schema().weight_is_exposure()) choices["exposure"] = model.schema().weight();
  return choices;
}

Json CategoriesJson(const v1::Schema& schema) {
  Json names = Json::array();
  for (const SourceColumn& column : SourceColumns(schema)) {
    if (column.type == ColumnType::kCategory) names.push_back(column.name);
  }
  return names;
}

Json ProgressJson(const v1::Progress& progress) {
  Json points = Json::array();
  for (int place = 0; place < progress.generations_size(); ++place) {
    for (int island = 0; island < progress.islands_size(); ++island) {
      const auto& errors = progress.islands(island).best_errors();
      if (place >= errors.size()) continue;
      points.push_back({{"generation", progress.generations(place)},
                        {"island", island + 1},
                        {"best_nmse", errors[place]}});
    }
  }
  return points;
}

}  // namespace

absl::StatusOr<std::unique_ptr<LoadedModel>> LoadedModel::Decode(std::string_view bytes) {
  KGP_ASSIGN_OR_RETURN(v1::Model model, DecodeModel(bytes));
  KGP_ASSIGN_OR_RETURN(Predictor predictor, Predictor::Create(model, model.summary().fit()));
  return std::unique_ptr<LoadedModel>(
      new LoadedModel({std::move(model), std::move(predictor), FormatVersionOf(bytes)}));
}

absl::Status LoadedModel::Read(const SharedFrame& table, std::string_view name, Console& console,
                               const std::function<absl::Status(const Examples&)>& consume,
                               const Calibrated* calibrated) const {
  ExampleFile file = QueryFile({.data_path = fmt::format("{}{}", kFrameFolder, name),
                                .file = {.frame = table, .decimal_mark = '.'}},
                               open_, console);
  if (calibrated != nullptr) file.used_features = calibrated->uncertainty.used_features();
  return ReadQueries(file, open_.model.schema(), {}, consume);
}

absl::StatusOr<std::vector<Rows>> LoadedModel::ReadParts(const SharedFrame& table,
                                                         std::string_view name,
                                                         Diagnostics& warnings) const {
  Console console(Into(warnings));
  DiagnosticTally tally;
  std::vector<Rows> parts;
  KGP_RETURN_IF_ERROR(Read(table, name, console, [&](const Examples& part) {
    tally.Add(part, {});
    parts.push_back(part.rows);
    return absl::OkStatus();
  }));
  Console naming_the_table([&](const v1::Diagnostic& diagnostic) {
    warnings.emplace_back(diagnostic).set_text(fmt::format("{}: {}", name, diagnostic.text()));
  });
  tally.Warn(open_.predictor, naming_the_table);
  return parts;
}

absl::StatusOr<Answer> LoadedModel::AnswerRows(const SharedFrame& table,
                                               const Calibrated* calibrated, const RowWriter& write,
                                               size_t threads, const CheckIn& check_in) const {
  const Predictor& predictor = open_.predictor;
  Answer answer;
  Console console(Into(answer.warnings));
  DiagnosticTally tally;
  const auto answer_part = [&](const Examples& part) {
    Predictions predictions;
    std::vector<RowUncertainty> uncertainties;
    const auto answer_block = [&](const Rows& rows) {
      const size_t first = predictions.values.size();
      const std::vector<double> exposures =
          Gather(part.exposures, IndicesIn({first, first + rows.count()}));
      Predictions block = predictor.PredictOnThreads(rows, threads);
      block.ApplyExposures(exposures);
      predictions.Append(block);
      if (calibrated != nullptr)
        std::ranges::copy(calibrated->uncertainty.For(rows, exposures, block, threads),
                          std::back_inserter(uncertainties));
      return absl::OkStatus();
    };
    KGP_RETURN_IF_ERROR(
        ForEachBlock(part.rows, predictor.training().count(), check_in, answer_block));
    tally.Add(part, predictions);
    answer.rows += part.rows.count();
    if (calibrated == nullptr) {
      AddPredictions(predictions, predictor.target().classes().size(), answer);
    } else {
      for (const RowUncertainty& row : FlagNovelties(std::move(uncertainties), part))
        write(row, answer.values);
    }
    return absl::OkStatus();
  };
  KGP_RETURN_IF_ERROR(Read(table, "X", console, answer_part, calibrated));
  tally.Warn(predictor, console);
  if (calibrated != nullptr)
    std::ranges::copy(calibrated->warnings, std::back_inserter(answer.warnings));
  return answer;
}

absl::StatusOr<Answer> LoadedModel::Predict(const SharedFrame& table, size_t threads,
                                            const CheckIn& check_in) const {
  return AnswerRows(table, nullptr, nullptr, threads, check_in);
}

absl::StatusOr<Calibrated> LoadedModel::Calibrate() const {
  if (HasClasses(open_.predictor.target()))
    return BadInput("the model predicts classes, which have no interval");
  Diagnostics warnings;
  Console console(Into(warnings));
  KGP_ASSIGN_OR_RETURN(Uncertainty uncertainty, UncertaintyOf(open_, console));
  return Calibrated{std::move(uncertainty), std::move(warnings)};
}

absl::StatusOr<Answer> LoadedModel::Bound(const SharedFrame& table, const Calibrated& calibrated,
                                          double level, size_t threads,
                                          const CheckIn& check_in) const {
  KGP_RETURN_IF_ERROR(calibrated.uncertainty.CheckLevel(level));
  const auto write = [level](const RowUncertainty& row, std::vector<double>& values) {
    const auto [lower, upper] = row.distribution.Central(level);
    values.insert(values.end(), {lower, upper, row.is_unusual ? 1.0 : 0.0});
  };
  return AnswerRows(table, &calibrated, write, threads, check_in);
}

absl::StatusOr<Answer> LoadedModel::Quantiles(const SharedFrame& table,
                                              const Calibrated& calibrated,
                                              const std::vector<double>& probabilities,
                                              size_t threads, const CheckIn& check_in) const {
  for (const double probability : probabilities)
    KGP_RETURN_IF_ERROR(calibrated.uncertainty.CheckQuantile(probability));
  const auto write = [&probabilities](const RowUncertainty& row, std::vector<double>& values) {
    for (const double probability : probabilities)
      values.push_back(row.distribution.Quantile(probability));
  };
  return AnswerRows(table, &calibrated, write, threads, check_in);
}

absl::StatusOr<Answer> LoadedModel::Contribute(const SharedFrame& table, const Shapley& shapley,
                                               size_t threads, const CheckIn& check_in) const {
  constexpr size_t kRowsAtOnce = 32;
  Answer answer;
  Console console(Into(answer.warnings));
  DiagnosticTally tally;
  const auto answer_part = [&](const Examples& part) -> absl::Status {
    tally.Add(part, PredictionsFor(open_.predictor, part, threads));
    answer.rows += part.rows.count();
    for (const Range& block : Blocks({0, part.rows.count()}, kRowsAtOnce)) {
      KGP_RETURN_IF_ERROR(check_in());
      for (Contributions& own :
           shapley.Of(Slice(part.rows, block), Gather(part.exposures, IndicesIn(block)), threads)) {
        own.by_column.resize(shapley.columns().size(), NAN);
        answer.values.insert(answer.values.end(), {own.base, own.standard_error});
        std::ranges::copy(own.by_column, std::back_inserter(answer.values));
      }
    }
    return absl::OkStatus();
  };
  KGP_RETURN_IF_ERROR(Read(table, "X", console, answer_part));
  tally.Warn(open_.predictor, console);
  return answer;
}

absl::StatusOr<std::string> LoadedModel::Compacted(size_t prototypes) const {
  KGP_RETURN_IF_ERROR(
      CheckWithin("prototypes", static_cast<double>(prototypes), 1, kMostPrototypes));
  KGP_ASSIGN_OR_RETURN(const Compaction compaction,
                       Compact(open_.model, open_.predictor, prototypes));
  return EncodeModel(compaction.model);
}

absl::StatusOr<Answer> LoadedModel::Pair(Pairing pairing, const SharedFrame& table,
                                         const SharedFrame& others, const CheckIn& check_in) const {
  const Predictor& predictor = open_.predictor;
  if (pairing == Pairing::kKernel && !HasKernel(predictor))
    return BadInput("the model has no kernel, as only ridge and svm do. Use its distances");
  Answer answer;
  KGP_ASSIGN_OR_RETURN(const std::vector<Rows> parts,
                       ReadParts(others, table == others ? "X" : "Y", answer.warnings));
  size_t width = 0;
  for (const Rows& part : parts) width += part.count();
  const auto add_block = [&](const Rows& rows) {
    size_t corner = answer.values.size();
    answer.rows += rows.count();
    answer.values.resize(answer.rows * width);
    for (const Rows& part : parts) {
      KGP_ASSIGN_OR_RETURN(const std::vector<double> block,
                           pairing == Pairing::kKernel ? KernelMatrix(predictor, rows, part)
                                                       : DistanceMatrix(predictor, rows, part));
      for (size_t row = 0; row < rows.count(); ++row) {
        std::ranges::copy(std::span(block).subspan(row * part.count(), part.count()),
                          std::span(answer.values).subspan(corner + (row * width)).begin());
      }
      corner += part.count();
    }
    return absl::OkStatus();
  };
  KGP_ASSIGN_OR_RETURN(const std::vector<Rows> own,
                       table == others ? parts : ReadParts(table, "X", answer.warnings));
  for (const Rows& part : own) KGP_RETURN_IF_ERROR(ForEachBlock(part, width, check_in, add_block));
  return answer;
}

std::string LoadedModel::Facts() const {
  const v1::Model& model = open_.model;
  std::vector<std::string> sources;
  for (const SourceColumn& column : SourceColumns(model.schema())) sources.push_back(column.name);
  return JsonLine("facts", {{"info", Json::parse(FactsJson(model, open_.format_version))},
                            {"columns", InputColumns(model)},
                            {"sources", sources},
                            {"choices", ChoicesJson(model)},
                            {"categories", CategoriesJson(model.schema())},
                            {"front", FrontJson(model.summary())},
                            {"progress", ProgressJson(model.progress())}});
}

std::string LoadedModel::Formula() const {
  const Equations equations = EquationsOf(open_.predictor, open_.model.schema());
  return JsonLine("formula",
                  {{"text", EquationsText(equations)}, {"latex", EquationsAligned(equations)}});
}

std::string LoadedModel::Overview() const {
  return OverviewText(OverviewOf(open_.model, open_.predictor));
}

std::string LoadedModel::Importances() const {
  Json shares = Json::object();
  for (const Importance& each : ImportancesOf(open_.predictor, open_.model.schema()))
    shares[each.column.name] = each.share;
  return JsonLine("importances", {{"shares", shares}});
}

}  // namespace kgp
