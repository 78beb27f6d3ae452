#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "client/io/columns.h"
#include "client/io/notation.h"
#include "client/io/sheet.h"
#include "common/base/status.h"
#include "common/data/preprocessing.h"

namespace kgp {

struct TableColumn {
  std::string name;
  // Never kInferred or kWanted: by now the cells have settled it.
  Reading reading = Reading::kNumber;
  // A number in the file's units, or NaN if it is missing. If there are labels, a place among them.
  // Empty if the column is unused.
  std::vector<double> values;
  // The empty one stands for a missing value. Some may have no row.
  std::vector<std::string> labels;
  ValueForm form;
  // Why it is unused.
  std::string reason;
  // In a model's column of booleans: the first few words that are neither true nor false.
  std::vector<std::string> other_words;

  size_t Missing() const;
  // For one that was read as numbers, a category or a time. It refers to this.
  TypedColumn Typed() const;
};

// A line of the file that is no row, such as an empty one or a total.
struct LeftOutLine {
  size_t line = 0;
  // One for each column that was read as text.
  std::vector<std::string> cells;
};

// Some columns of some rows of a file.
struct Table {
  std::vector<TableColumn> columns;
  // The line on which each row starts.
  std::vector<size_t> lines;
  // Only if the file is read in parts.
  std::vector<LeftOutLine> left_out;

  size_t rows() const { return lines.size(); }

  // Those that preprocessing can take. They refer to this.
  std::vector<TypedColumn> TypedColumns() const;
  // Null if no column was read so.
  const TableColumn* Find(Reading reading) const;
};

Table SelectRows(const Table& table, const std::vector<uint32_t>& rows);

// How a file was read.
struct FileFacts {
  Layout layout;
  Notation notation;
  // The first line of some totals and notes that end the file, or zero.
  size_t footer_line = 0;
  size_t rows_without_target = 0;
  // Empty for a text file. Otherwise as in Frame.
  std::string description;
};

// Picks the columns. A target comes last.
using ColumnChooser = std::function<absl::StatusOr<std::vector<Choice>>(const Layout&)>;
using TableConsumer = std::function<absl::Status(Table)>;

// In parts, memory does not grow with the file, but every reading must be fixed beforehand.
enum class Portion : uint8_t { kWhole, kInParts };

// Passes the chosen columns to `consume`, at least once. An error names the file, the line and the
// column.
absl::StatusOr<FileFacts> ReadTable(const std::string& path, const FileOptions& options,
                                    const ColumnChooser& choose, Portion portion,
                                    const TableConsumer& consume);

// The same, as one table.
absl::StatusOr<Table> ReadWhole(const std::string& path, const FileOptions& options,
                                const ColumnChooser& choose, FileFacts& facts);

}  // namespace kgp
