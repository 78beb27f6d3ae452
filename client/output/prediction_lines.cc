#include "client/output/prediction_lines.h"

#include <iterator>

#include <fmt/format.h>

#include "client/output/escapes.h"
#include "client/output/json_line.h"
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

std::string PredictionHeader(std::span<const TableColumn> kept) {
  std::string line = "prediction";
  for (const TableColumn& column : kept) line += ',' + CsvCell(column.name);
  return line + '\n';
}

std::string PredictionCsv(std::span<const double> predictions, std::span<const TableColumn> kept) {
  std::string text;
  for (size_t row = 0; row < predictions.size(); ++row) {
    fmt::format_to(std::back_inserter(text), "{}", predictions[row]);
    for (const TableColumn& column : kept) text += ',' + CsvCell(CellOf(column, row));
    text += '\n';
  }
  return text;
}

std::string PredictionJson(std::span<const double> predictions, std::span<const TableColumn> kept) {
  std::string text;
  for (size_t row = 0; row < predictions.size(); ++row) {
    Json fields = {{"prediction", predictions[row]}};
    for (const TableColumn& column : kept) fields["kept"][column.name] = CellOf(column, row);
    text += JsonLine("prediction", fields);
  }
  return text;
}

}  // namespace kgp
