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
};

std::string PredictionHeader(const PredictedRows& rows);
std::string PredictionCsv(const PredictedRows& rows);
std::string PredictionJson(const PredictedRows& rows);

}  // namespace kgp
