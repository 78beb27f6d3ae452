#include "client/export/script.h"

#include <absl/strings/escaping.h>

#include "client/io/numbers.h"
#include "client/output/json_line.h"
#include "client/output/text_layout.h"
#include "common/data/classes.h"

namespace kgp {

// The build embeds it.
std::string_view PythonPredictor();

namespace {

// The parts of predictor.py that the model takes the place of.
constexpr std::string_view kHoldingsWords = "what the export says here";
constexpr std::string_view kModelLine = "MODEL_JSON = \"\"\n";

Json ColumnJson(const graph::InputColumn& column) {
  return {{"name", column.name},
          {"form", v1::Column::Form_Name(column.form)},
          {"unit", column.unit},
          {"labels", column.labels},
          {"has_rarer_labels", column.has_rarer_labels},
          {"had_gaps", column.had_gaps},
          {"is_exposure", column.is_exposure},
          {"is_for_intervals", column.is_for_intervals}};
}

Json ModelJson(const v1::Model& model, const ModelGraph& graph) {
  Json json = {{"columns", Json::array()},
               {"classes", LabelsOf(model.schema().target())},
               {"header", model.schema().columns()},
               {"na", model.spec().table().na()},
               {"decimal_mark", model.schema().notation().decimal_mark()},
               {"units", std::vector(UnitsOfAmounts().begin(), UnitsOfAmounts().end())},
               {"training_rows", graph.training_rows},
               {"interval_cases", graph.interval_cases},
               {"numbers_per_row", graph.numbers_per_row}};
  for (const graph::InputColumn& column : graph.columns)
    json["columns"].push_back(ColumnJson(column));
  std::vector<graph::Tensor> results;
  for (const auto& [name, value] : graph.outputs) {
    json["outputs"][name] = value.step();
    results.push_back(value);
  }
  Json& steps = json["steps"];
  for (const uint32_t number : graph.steps->StepsFor(results)) {
    const graph::Step& step = graph.steps->step(number);
    steps.push_back(
        {number, NameOf(step.op), step.arguments, step.settings, absl::Base64Escape(step.bytes)});
  }
  return json;
}

}  // namespace

std::string PythonScript(const v1::Model& model, const ModelGraph& graph,
                         const std::optional<std::string>& warning) {
  // Printable ASCII, in which JSON and Python escape just the quote and the backslash, and alike.
  const std::string json = ModelJson(model, graph).dump(-1, ' ', /*ensure_ascii=*/true);
  constexpr size_t kLineLength = 4000;
  std::string literal = "MODEL_JSON = (\n";
  for (const Range& line : Blocks({0, json.size()}, kLineLength))
    literal += "    " + Json(json.substr(line.begin, line.size())).dump() + '\n';
  std::string script(PythonPredictor());
  script.replace(script.find(kHoldingsWords), kHoldingsWords.size(), graph.Holdings());
  script.replace(script.find(kModelLine), kModelLine.size(), literal + ")\n");
  if (!warning) return script;
  std::string comment;
  for (const char letter : Wrapped({"Warning: " + *warning + "."}))
    comment += (comment.empty() || comment.ends_with('\n') ? "# " : "") + std::string(1, letter);
  return comment + script;
}

}  // namespace kgp
