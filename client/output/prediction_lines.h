// What predict writes: CSV, or JSON Lines.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/table/table.h"
#include "common/model/intervals.h"

namespace kgp {

struct PredictedRows {
  std::span<const double> predictions;
  // Absent unless they were asked for. Like each kept column, they have an entry for each row.
  std::optional<std::vector<Interval>> intervals;
  std::span<const TableColumn> kept;
  // For classes: their labels and, if they were asked for, each row's probabilities.
  std::vector<std::string> labels;
  std::span<const double> probabilities;
  bool shows_probabilities = false;
};

// A line of these names and then the kept columns', no two of them equal.
std::string CsvHeader(std::vector<std::string> names, std::span<const TableColumn> kept);
// Each behind a comma.
std::string KeptCells(std::span<const TableColumn> kept, size_t row);

std::string PredictionHeader(const PredictedRows& rows);
std::string PredictionCsv(const PredictedRows& rows);
std::string PredictionJson(const PredictedRows& rows);

}  // namespace kgp
