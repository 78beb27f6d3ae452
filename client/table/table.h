#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "client/table/columns.h"
#include "common/base/status.h"

namespace kgp {

struct TableColumn {
  std::string name;
  // Never kInferred: by now the cells have settled it.
  Reading reading = Reading::kNumber;
  // A number in the file's units, or NaN if it is missing. For a category or a group, a place in
  // `labels`.
  std::vector<double> values;
  std::vector<std::string> labels;
};

// Some columns of a file.
struct Table {
  std::vector<TableColumn> columns;
  // The line on which each row starts.
  std::vector<size_t> lines;
  // The first empty row that has data after it, or zero.
  size_t first_gap_line = 0;

  size_t rows() const { return lines.size(); }

  // Null if no column was read so.
  const TableColumn* Find(Reading reading) const;
};

Table SelectRows(const Table& table, const std::vector<uint32_t>& rows);

// Picks at least one column.
using ColumnChooser = std::function<absl::StatusOr<std::vector<Choice>>(const Header&)>;

// Reads the chosen columns of a CSV file with a header. Empty rows are skipped. An error names the
// file, the line and the column.
absl::StatusOr<Table> ReadTable(const std::string& path, const ColumnChooser& choose);

}  // namespace kgp
