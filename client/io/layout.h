// Where the table lies in a text file, and what parts its cells.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "client/io/csv.h"
#include "client/io/file_options.h"
#include "client/io/sample.h"

namespace kgp {

struct Layout {
  char delimiter = ',';
  // Zero if there is no header.
  size_t header_line = 0;
  // Of the header, or else of the first row. Titles lie above it.
  size_t first_line = 1;
  // One for each column. All are empty if there is no header.
  std::vector<std::string> names;
  // In a sparse file, the index that the first column has.
  size_t first_index = 1;
  // Of a row of units and of a rule under the header, or zero.
  size_t units_line = 0;
  size_t rule_line = 0;
  // Whether the first column holds numbers or dates, so that no row starts with #.
  bool starts_with_value = false;
  // Those that the file declares to hold labels, though some look like numbers. They rise.
  std::vector<size_t> nominal_columns;

  // It is a title or the header, or belongs to the header.
  bool IsAboveRows(size_t line) const {
    return line < first_line || line <= std::max({header_line, units_line, rule_line});
  }
};

// The sample has at least one row.
absl::StatusOr<Layout> LayoutOf(const Sample& sample, const FileOptions& options,
                                const std::string& path);

// Judges by the file's first 200 rows.
absl::StatusOr<Layout> FindLayout(TextSource& source, const FileOptions& options);

}  // namespace kgp
