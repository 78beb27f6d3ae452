// What the user may say about how a file is written. kgp works out whatever is absent.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace kgp {

// As delimiters, these stand for runs of spaces and tabs, and for a table of one column.
inline constexpr char kSpaces = ' ';
inline constexpr char kNoDelimiter = '\0';
// And this for LIBSVM's sparse format.
inline constexpr char kSparse = ':';
// And this for ARFF.
inline constexpr char kArff = '\n';

// Which comes first in a date such as 03/04/05.
enum class DateOrder : uint8_t { kDayFirst, kMonthFirst, kYearFirst };

// Whether the plain number for 12% is 0.12 or 12.
enum class Percent : uint8_t { kFraction, kWhole };

// What is decided once for a file. Each is absent if nothing settles it. A cell that depends on it
// is then an error.
struct Notation {
  std::optional<char> decimal_mark;
  std::optional<DateOrder> date_order;
  // No flag, cell or model gave the decimal mark, and the delimiter makes a point likely.
  bool is_mark_assumed = false;
  // The model's decimal mark decided cells such as 1.234, and the delimiter or an unused column
  // suggests the other.
  bool is_mark_in_doubt = false;
};

// What a model knows of its training file.
struct Precedent {
  // It holds unless the file's own cells contradict it.
  Notation notation;
  // A sparse file has these columns too, though it may never mention them.
  std::vector<std::string> columns;
  // A last row that starts with one of these is no total.
  std::vector<std::string> labels;
  size_t features = 0;
};

struct Frame;

struct FileOptions {
  // If this is set, it is the table, and the path only names it.
  std::shared_ptr<const Frame> frame;
  // A name that iconv knows. Empty for UTF-8.
  std::string encoding;
  std::optional<char> delimiter;
  // From 1. Zero if there is no header.
  std::optional<size_t> header_line;
  std::optional<char> decimal_mark;
  std::optional<DateOrder> date_order;
  std::optional<Percent> percent;
  // More spellings of a missing value.
  std::vector<std::string> missing;
  // In a sparse file for a model: the index of the training file's first column.
  std::optional<size_t> first_index;
  // A line that looks like a total, like the header or empty is a row too.
  bool keeps_all_rows = false;
  // Of a workbook. Empty for its only sheet of data. Messages name the flag that sets it.
  std::string sheet;
  std::string sheet_flag = "--sheet";

  // These two come from the run or the model. Rows that are left out do not count toward the limit.
  size_t most_rows = SIZE_MAX;
  Precedent precedent;
};

// For a command's second file, whose sheet has a flag of its own.
inline FileOptions WithSheet(FileOptions options, std::string sheet, std::string flag) {
  options.sheet = std::move(sheet);
  options.sheet_flag = std::move(flag);
  return options;
}

}  // namespace kgp
