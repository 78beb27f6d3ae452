// The cells of a workbook, whatever its format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/status.h"

namespace kgp {

// The most that Excel or LibreOffice has.
inline constexpr size_t kSheetRows = size_t{1} << 24;
inline constexpr size_t kSheetColumns = size_t{1} << 14;

struct BookCell {
  enum class Kind : uint8_t {
    kEmpty,
    kNumber,
    // A fraction.
    kPercent,
    // A time of day, or a duration.
    kSeconds,
    // Days since 1970 began.
    kDate,
    kBoolean,
    // For these two, the value is a place among the workbook's texts.
    kText,
    kError,
    // A formula with no stored value.
    kUncomputed,
  };

  double value = 0;
  // From 0.
  uint32_t row = 0;
  uint16_t column = 0;
  Kind kind = Kind::kEmpty;
  // Its formula sums or averages the cells above it.
  bool is_total = false;
};

// A merged cell that reaches down from its first row.
struct TallCell {
  size_t row = 0;
  size_t column = 0;
  size_t last_row = 0;
};

struct BookSheet {
  std::string name;
  bool is_hidden = false;
  // By row, and then by column. None is empty.
  std::deque<BookCell> cells;
  std::vector<TallCell> tall_cells;
  bool has_hidden_cells = false;
};

// It keeps to the limits on cells and on text. Errors do not name the file.
class Workbook {
 public:
  const std::deque<BookSheet>& sheets() const { return sheets_; }
  const std::string& TextOf(const BookCell& cell) const {
    return texts_[static_cast<size_t>(cell.value)];
  }

  absl::StatusOr<BookSheet*> AddSheet(std::string_view name, bool is_hidden);
  // Without its outer spaces. Returns a cell that has it, which is empty if the text is.
  absl::StatusOr<BookCell> AddText(std::string_view text);
  // Cells must come in order. An empty one is dropped.
  absl::Status AddCell(BookSheet& sheet, size_t row, size_t column, BookCell cell);
  absl::Status AddTallCell(BookSheet& sheet, const TallCell& cell);
  // Whether so many more cells would fit.
  absl::Status CheckRoomFor(size_t cells) const;

 private:
  std::deque<BookSheet> sheets_;
  std::deque<std::string> texts_;
  size_t cells_ = 0;
  size_t text_bytes_ = 0;
};

absl::Status TooMuchWorkbookText();

// Adds a piece to a cell's text, unless that grows longer than any spreadsheet allows.
absl::Status AppendToCell(std::string& text, std::string_view piece);

// "C" for 2, and "C5" for row 4.
std::string ColumnLetters(size_t column);
std::string CellName(size_t row, size_t column);

// Whether a formula in this cell is a sum or an average of rows above it in its own column.
bool IsTotalFormula(std::string_view formula, size_t row, size_t column);

// Whether `wanted`, from --sheet, is this name. Letter case is ignored.
bool NamesSheet(const std::string& wanted, const std::string& name);

}  // namespace kgp
