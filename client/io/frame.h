// A table whose columns have types of their own, as a data frame, a Parquet file or a workbook has.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "client/io/layout.h"

namespace kgp {

struct FrameColumn {
  enum class Kind : uint8_t {
    kNumbers,
    // 1 and 0.
    kBooleans,
    // Days since 1970 began, in UTC.
    kDates,
    // Labels, unless they are all dates, booleans or amounts with a unit, or a model needs values.
    kStrings,
    // Always labels: a dictionary, or a category.
    kLabels,
    // As people typed them. They are read as a text file's cells are.
    kTyped,
    // Of a type that kgp has no use for. It is an error only if it is chosen.
    kOther,
  };

  Kind kind = Kind::kNumbers;
  // For each row, and NaN for a gap. For the three kinds of text, a place among the texts.
  std::vector<double> values;
  // They may repeat, or go unused. For kOther, the one text names the type.
  std::vector<std::string> texts;
  // For numbers, as in v1::Column.
  std::string unit;
  // For kOther, if a cell is to blame and not the type: the cell, the cause and the way out.
  std::string fault;
};

struct Frame {
  // The names, and where the header was. Its delimiter means nothing.
  Layout layout;
  // One for each name.
  std::vector<FrameColumn> columns;
  // For each row: its line, as if it were in a text file, or its row in a workbook. They rise.
  std::vector<size_t> lines;
  // Lines below the header that are no rows, and where any totals and notes start.
  std::vector<size_t> left_out;
  size_t footer_line = 0;
  // For people, as in "a Parquet file".
  std::string description;
};

// With these names and no columns yet. Its rows have the lines from kFirstLineOfFrame on.
Frame FrameWith(std::vector<std::string> names, size_t rows, std::string description);

// As a text file's date or time gives them, from a count of ticks since 1970 began.
double DaysOf(int64_t ticks, int64_t ticks_in_second);

// Past this, a double cannot tell whole numbers apart. They are then kept as typed texts.
inline constexpr int64_t kMostExactInteger = int64_t{1} << 53;

}  // namespace kgp
