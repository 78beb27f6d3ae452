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

size_t ProbabilityColumns(const PredictedRows& rows) {
  return rows.shows_probabilities ? rows.labels.size() : 0;
}

const std::string& PredictedLabel(const PredictedRows& rows, size_t row) {
  return rows.labels[static_cast<size_t>(rows.predictions[row])];
}

}  // namespace

std::string CsvHeader(std::vector<std::string> names, std::span<const TableColumn> kept) {
  for (const TableColumn& column : kept) names.push_back(column.name);
  std::ranges::transform(Header(names).names(), names.begin(), CsvCell);
  return fmt::format("{}\n", fmt::join(names, ","));
}

std::string KeptCells(std::span<const TableColumn> kept, size_t row) {
  std::string text;
  for (const TableColumn& column : kept) text += ',' + CsvCell(CellOf(column, row));
  return text;
}

std::string PredictionHeader(const PredictedRows& rows) {
  std::vector<std::string> names = {"prediction"};
  if (rows.intervals) names.insert(names.end(), {"lower", "upper", "unusual"});
  for (size_t each = 0; each < ProbabilityColumns(rows); ++each)
    names.push_back("p_" + rows.labels[each]);
  return CsvHeader(std::move(names), rows.kept);
}

std::string PredictionCsv(const PredictedRows& rows) {
  std::string text;
  for (size_t row = 0; row < rows.predictions.size(); ++row) {
    text += rows.labels.empty() ? fmt::to_string(rows.predictions[row])
                                : CsvCell(PredictedLabel(rows, row));
    if (rows.intervals) {
      const auto& [lower, upper, is_unusual] = (*rows.intervals)[row];
      fmt::format_to(std::back_inserter(text), ",{},{},{:d}", lower, upper, is_unusual);
    }
    for (size_t each = 0; each < ProbabilityColumns(rows); ++each)
      fmt::format_to(std::back_inserter(text), ",{}",
                     rows.probabilities[(row * rows.labels.size()) + each]);
    text += KeptCells(rows.kept, row) + '\n';
  }
  return text;
}

std::string PredictionJson(const PredictedRows& rows) {
  std::string text;
  for (size_t row = 0; row < rows.predictions.size(); ++row) {
    Json fields = {{"prediction", rows.labels.empty() ? Json(rows.predictions[row])
                                                      : Json(PredictedLabel(rows, row))}};
    for (size_t each = 0; each < ProbabilityColumns(rows); ++each)
      fields["probabilities"][rows.labels[each]] =
          rows.probabilities[(row * rows.labels.size()) + each];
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
