#include "client/output/prediction_lines.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "client/io/header.h"
#include "client/io/numbers.h"
#include "client/output/escapes.h"
#include "client/output/json_line.h"

namespace kgp {
namespace {

bool HasPrediction(const PredictedRows& rows, const InputLine& line) {
  return line.row && !std::isnan(rows.predictions[*line.row]);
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

Json AnswerJson(const PredictedRows& rows, size_t row) {
  Json fields = {{"prediction", rows.labels.empty() ? Json(rows.predictions[row])
                                                    : Json(PredictedLabel(rows, row))}};
  for (size_t each = 0; each < ProbabilityColumns(rows); ++each)
    fields["probabilities"][rows.labels[each]] =
        rows.probabilities[(row * rows.labels.size()) + each];
  if (rows.level) {
    const auto& [distribution, is_unusual] = rows.uncertainties[row];
    const auto [lower, upper] = distribution.Central(*rows.level);
    fields.update({{"lower", lower}, {"upper", upper}, {"unusual", is_unusual}});
  }
  for (const double probability : rows.quantiles)
    fields["quantiles"][fmt::to_string(probability)] =
        rows.uncertainties[row].distribution.Quantile(probability);
  if (!rows.contributing.empty()) fields.update(ContributionsJson(rows.reasons[row]));
  if (rows.shown_reasons > 0)
    fields["reasons"] = ReasonsJson(rows.reasons[row], rows.shown_reasons);
  return fields;
}

Json NoAnswerJson(const PredictedRows& rows) {
  Json fields = {{"prediction", nullptr}};
  if (rows.shows_probabilities) fields["probabilities"] = nullptr;
  if (rows.level) fields.update({{"lower", nullptr}, {"upper", nullptr}, {"unusual", nullptr}});
  if (!rows.quantiles.empty()) fields["quantiles"] = nullptr;
  if (!rows.contributing.empty())
    fields.update(
        {{"base", nullptr}, {"contributions", nullptr}, {"contributions_error", nullptr}});
  if (rows.shown_reasons > 0) fields["reasons"] = nullptr;
  return fields;
}

std::vector<std::string> ColumnNames(const PredictedRows& rows) {
  std::vector<std::string> names = {"prediction"};
  if (rows.level) names.insert(names.end(), {"lower", "upper", "unusual"});
  for (const double probability : rows.quantiles) names.push_back(fmt::format("q{}", probability));
  for (size_t each = 0; each < ProbabilityColumns(rows); ++each)
    names.push_back("p_" + rows.labels[each]);
  if (!rows.contributing.empty()) {
    if (!rows.labels.empty()) names.emplace_back("log_odds_of");
    names.emplace_back("base");
    for (const std::string& column : rows.contributing) names.push_back("c_" + column);
    names.emplace_back("contributions_error");
  }
  for (size_t reason = 1; reason <= rows.shown_reasons; ++reason)
    names.push_back(fmt::format("reason_{}", reason));
  return names;
}

// Each behind a comma.
std::string ReasonCells(const PredictedRows& rows, const RowReasons& reasons) {
  std::string text;
  if (!rows.contributing.empty()) {
    if (!rows.labels.empty()) text += ',' + CsvCell(reasons.label);
    if (std::isnan(reasons.base)) {
      text.append(rows.contributing.size() + 2, ',');
    } else {
      text += fmt::format(",{}", reasons.base);
      for (const Reason& reason : reasons.columns) text += fmt::format(",{}", reason.contribution);
      text += fmt::format(",{:.2g}", reasons.standard_error);
    }
  }
  const std::vector<Reason> largest = reasons.Largest(rows.shown_reasons);
  for (const Reason& reason : largest) text += ',' + CsvCell(reason.words);
  return text.append(rows.shown_reasons - largest.size(), ',');
}

}  // namespace

std::string CsvHeader(std::vector<std::string> names, std::span<const TableColumn> kept) {
  for (const TableColumn& column : kept) names.push_back(column.name);
  std::ranges::transform(Header(names).names(), names.begin(), CsvCell);
  return fmt::format("{}\n", fmt::join(names, ","));
}

std::string KeptCells(const InputLine& line) {
  std::string text;
  for (const std::string_view cell : line.kept) text += ',' + CsvCell(std::string(cell));
  return text;
}

std::string EmptyLine(size_t columns, const InputLine& line) {
  const std::string text = std::string(columns - 1, ',') + KeptCells(line);
  return (text.empty() ? "\"\"" : text) + '\n';
}

std::string PredictionHeader(const PredictedRows& rows) {
  return CsvHeader(ColumnNames(rows), rows.examples.kept);
}

std::string PredictionCsv(const PredictedRows& rows) {
  const size_t columns = ColumnNames(rows).size();
  std::string text;
  for (const InputLine& line : InputLines(rows.examples)) {
    if (!HasPrediction(rows, line)) {
      text += EmptyLine(columns, line);
      continue;
    }
    const size_t row = line.row.value_or(0);
    text += rows.labels.empty() ? fmt::to_string(rows.predictions[row])
                                : CsvCell(PredictedLabel(rows, row));
    if (rows.level) {
      const auto& [distribution, is_unusual] = rows.uncertainties[row];
      const auto [lower, upper] = distribution.Central(*rows.level);
      fmt::format_to(std::back_inserter(text), ",{},{},{:d}", lower, upper, is_unusual);
    }
    for (const double probability : rows.quantiles)
      fmt::format_to(std::back_inserter(text), ",{}",
                     rows.uncertainties[row].distribution.Quantile(probability));
    for (size_t each = 0; each < ProbabilityColumns(rows); ++each)
      fmt::format_to(std::back_inserter(text), ",{}",
                     rows.probabilities[(row * rows.labels.size()) + each]);
    if (!rows.reasons.empty()) text += ReasonCells(rows, rows.reasons[row]);
    text += KeptCells(line) + '\n';
  }
  return text;
}

std::string PredictionJson(const PredictedRows& rows) {
  std::string text;
  for (const InputLine& line : InputLines(rows.examples)) {
    Json fields =
        HasPrediction(rows, line) ? AnswerJson(rows, line.row.value_or(0)) : NoAnswerJson(rows);
    for (size_t place = 0; place < line.kept.size(); ++place)
      fields["kept"][rows.examples.kept[place].name] = line.kept[place];
    text += JsonLine("prediction", fields);
  }
  return text;
}

}  // namespace kgp
