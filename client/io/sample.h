// A file's first rows, as one delimiter would cut them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "client/io/csv.h"
#include "client/io/file_options.h"

namespace kgp {

enum class CellKind : uint8_t { kMissing, kNumber, kDate, kTime, kText };

inline bool IsValue(CellKind kind) { return kind != CellKind::kMissing && kind != CellKind::kText; }

CellKind KindOfCell(const std::string& cell, const FileOptions& options);

struct SampledRow : Record {
  std::vector<CellKind> kinds;
  bool follows_blank = false;

  size_t Filled() const;
};

struct Sample {
  char delimiter = ',';
  // None is empty.
  std::vector<SampledRow> rows;
  // The commonest number of cells.
  size_t width = 0;
  // The last few comments above the first value. Other comments are no part of a sample.
  std::vector<Record> comments;
};

// With the user's delimiter, or the one that best cuts the rows into values. It starts at the
// user's header, if there is one.
absl::StatusOr<Sample> BestSample(TextSource& source, const FileOptions& options);

}  // namespace kgp
