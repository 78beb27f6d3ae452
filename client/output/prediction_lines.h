// What predict writes: CSV, or JSON Lines.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/io/examples.h"
#include "client/output/reasons.h"
#include "common/model/uncertainty.h"

namespace kgp {

struct PredictedRows {
  // Each of their lines gets a line of output.
  const Examples& examples;
  // NaN for a row that has none.
  std::span<const double> predictions;
  // What was asked of each row's distribution and, if anything was, those.
  std::optional<double> level;
  std::span<const double> quantiles;
  std::vector<RowUncertainty> uncertainties;
  // For classes: their labels and, if they were asked for, each row's probabilities.
  std::vector<std::string> labels;
  std::span<const double> probabilities;
  bool shows_probabilities = false;
  // If either of the next two asks for them, each row's.
  std::vector<RowReasons> reasons;
  // The columns whose contributions to show, and how many reasons.
  std::vector<std::string> contributing;
  size_t shown_reasons = 0;
};

// A line of these names and then the kept columns', no two of them equal.
std::string CsvHeader(std::vector<std::string> names, std::span<const TableColumn> kept);
// Each behind a comma.
std::string KeptCells(const InputLine& line);

// A line with no result in its first `columns` cells. It is never blank, since readers skip those.
std::string EmptyLine(size_t columns, const InputLine& line);

std::string PredictionHeader(const PredictedRows& rows);
std::string PredictionCsv(const PredictedRows& rows);
std::string PredictionJson(const PredictedRows& rows);

}  // namespace kgp
