#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "client/table/columns.h"
#include "common/base/status.h"

namespace kgp {

// Some columns of a file, in the file's own units.
struct Table {
  std::vector<std::string> names;
  std::vector<std::vector<double>> columns;
  // The line on which each row starts.
  std::vector<size_t> lines;

  size_t rows() const { return lines.size(); }
};

// Picks at least one column.
using ColumnChooser = std::function<absl::StatusOr<std::vector<size_t>>(const Header&)>;

// Reads a CSV file with a header. Every chosen cell must hold a number, and other cells may hold
// anything. Empty rows are skipped. An error names the file, the line and the column.
absl::StatusOr<Table> ReadTable(const std::string& path, const ColumnChooser& choose);

}  // namespace kgp
