#include "client/output/prediction_lines.h"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "client/output/escapes.h"
#include "client/output/json_line.h"
#include "client/table/header.h"
#include "client/table/numbers.h"

namespace kgp {
namespace {

const std::string& CellOf(const TableColumn& column, size_t row) {
  return column.labels[static_cast<size_t>(column.values[row])];
}

// In quotes only where it needs them. A negative number is no formula.
std::string CsvCell(const std::string& text) {
  if (ParseNumber(text)) return text;
  std::string quoted =
      ParseAmount(text, '.') || ParseAmount(text, ',') ? CsvProgram(text) : CsvText(text);
  const bool is_plain =
      quoted.size() == text.size() + 2 && text.find_first_of(",;") == std::string::npos;
  return is_plain ? text : quoted;
}

}  // namespace

std::string PredictionHeader(const PredictedRows& rows) {
  std::vector<std::string> names = {"prediction"};
  if (rows.intervals) names.insert(names.end(), {"lower", "upper", "unusual"});
  for (const TableColumn& column : rows.kept) names.push_back(column.name);
  std::ranges::transform(Header(names).names(), names.begin(), CsvCell);
  return fmt::format("{}\n", fmt::join(names, ","));
}

std::string PredictionCsv(const PredictedRows& rows) {
  std::string text;
  for (size_t row = 0; row < rows.predictions.size(); ++row) {
    fmt::format_to(std::back_inserter(text), "{}", rows.predictions[row]);
    if (rows.intervals) {
      const auto& [lower, upper, is_unusual] = (*rows.intervals)[row];
      fmt::format_to(std::back_inserter(text), ",{},{},{:d}", lower, upper, is_unusual);
    }
    for (const TableColumn& column : rows.kept) text += ',' + CsvCell(CellOf(column, row));
    text += '\n';
  }
  return text;
}

std::string PredictionJson(const PredictedRows& rows) {
  std::string text;
  for (size_t row = 0; row < rows.predictions.size(); ++row) {
    Json fields = {{"prediction", rows.predictions[row]}};
    if (rows.intervals) {
      const auto& [lower, upper, is_unusual] = (*rows.intervals)[row];
      fields.update({{"lower", lower}, {"upper", upper}, {"unusual", is_unusual}});
    }
    for (const TableColumn& column : rows.kept) fields["kept"][column.name] = CellOf(column, row);
    text += JsonLine("prediction", fields);
  }
  return text;
}

}  // namespace kgp
