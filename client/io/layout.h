// Where the table lies in a text file, and what parts its cells.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "client/io/csv.h"
#include "client/io/file_options.h"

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
};

struct Sample;

// The sample must start at the user's header, if there is one.
absl::StatusOr<Layout> LayoutOfSample(const Sample& sample, const std::string& path,
                                      const FileOptions& options);

// Judges by the file's first 200 rows.
absl::StatusOr<Layout> FindLayout(TextSource& source, const FileOptions& options);

}  // namespace kgp
