#include "client/explain/account.h"

#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "client/explain/own_units.h"
#include "client/explain/typesetting.h"
#include "client/output/json_line.h"
#include "client/output/text_layout.h"
#include "common/data/classes.h"

namespace kgp {

std::string ImportanceInWords(const v1::Schema& schema) {
  if (HasClasses(schema.target()))
    return "How much probability moves between classes, on average, when one column takes another "
           "row's value.";
  return fmt::format(
      "How far the predicted {} moves, on average, when one column takes another row's value.",
      NameInFormula(schema.target().name()));
}

std::string FormulaText(const Equations& equations, const std::vector<Importance>& importances,
                        const v1::Schema& schema) {
  constexpr size_t kNameWidth = 32;
  constexpr double kBarWidth = 20;
  std::vector<TextRow> rows = {{"column", "moves by", "share", ""}};
  for (const Importance& importance : importances) {
    const double length = importance.share > 0 ? importance.share / importances.front().share : 0;
    rows.push_back({Shortened(importance.column.name, kNameWidth),
                    GapInUnits(schema.target(), importance.change),
                    fmt::format("{:.1f}%", 100 * importance.share),
                    fmt::format("{:#<{}}{:{}}", "", std::lround(kBarWidth * length), "",
                                std::lround(kBarWidth) - std::lround(kBarWidth * length))});
  }
  return fmt::format("Formula\n\n{}\nImportance\n\n{}\n{}", EquationsText(equations),
                     Wrapped({ImportanceInWords(schema)}), Aligned(rows, 1));
}

std::string AccountJson(const Equations& equations, const Overview& overview,
                        const v1::Model& model) {
  std::vector<std::string> lines;
  lines.reserve(equations.lines.size());
  for (const Equation& line : equations.lines)
    lines.push_back(fmt::to_string(fmt::join(PiecesOf(line), " ")));
  std::string text = JsonLine("formula", {{"target", model.schema().target().name()},
                                          {"summary", equations.summary},
                                          {"equations", lines},
                                          {"key", equations.key},
                                          {"measure", model.summary().fit().measure()}});
  for (size_t place = 0; place < overview.importances.size(); ++place) {
    const Importance& importance = overview.importances[place];
    text += JsonLine(
        "importance",
        {{"column", importance.column.name},
         {"change", importance.change},
         {"share", importance.share},
         {"effect", place < overview.effects.size() ? Json(overview.effects[place]) : Json()}});
  }
  for (const auto& [effect, words] : overview.interactions) {
    text += JsonLine(
        "interaction",
        {{"columns", Json::array({effect.effects.front().column.name, effect.second.name})},
         {"effect", words}});
  }
  return text;
}

}  // namespace kgp
