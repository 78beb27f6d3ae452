#pragma once

#include <cstddef>
#include <cstdint>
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
  // The first empty row that has data after it, or zero.
  size_t first_gap_line = 0;

  size_t rows() const { return lines.size(); }
};

// Only in training can a user leave a feature out, and messages say so.
enum class Use : uint8_t { kTraining, kWithModel };

// Picks at least one column.
using ColumnChooser = std::function<absl::StatusOr<std::vector<size_t>>(const Header&)>;

// Reads a CSV file with a header. Every chosen cell must hold a number, and other cells may hold
// anything. Empty rows are skipped. An error names the file, the line and the column.
absl::StatusOr<Table> ReadTable(const std::string& path, Use use, const ColumnChooser& choose);

}  // namespace kgp
