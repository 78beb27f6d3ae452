// What predict writes: CSV, or JSON Lines.
#pragma once

#include <span>
#include <string>

#include "client/table/table.h"

namespace kgp {

std::string PredictionHeader(std::span<const TableColumn> kept);

// The kept columns have a cell for each prediction.
std::string PredictionCsv(std::span<const double> predictions, std::span<const TableColumn> kept);
std::string PredictionJson(std::span<const double> predictions, std::span<const TableColumn> kept);

}  // namespace kgp
