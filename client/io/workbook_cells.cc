#include "client/io/workbook_cells.h"

#include <algorithm>
#include <initializer_list>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include "client/io/header.h"
#include "client/io/workbook_archive.h"
#include "common/base/text.h"
#include "common/data/limits.h"

namespace kgp {
namespace {

constexpr size_t kMostSheets = 10'000;
constexpr size_t kLongestSheetName = 1000;
constexpr size_t kLongestCellText = size_t{1} << 20;

}  // namespace

absl::StatusOr<BookSheet*> Workbook::AddSheet(std::string_view name, bool is_hidden) {
  if (sheets_.size() == kMostSheets)
    return DamagedWorkbook(fmt::format("it has over {} sheets", Grouped(kMostSheets)));
  return &sheets_.emplace_back(
      BookSheet{std::string(name.substr(0, kLongestSheetName)), is_hidden});
}

absl::StatusOr<BookCell> Workbook::AddText(std::string_view text) {
  const absl::string_view bare = absl::StripAsciiWhitespace({text.data(), text.size()});
  text_bytes_ += sizeof(std::string) + bare.size();
  if (text_bytes_ > kMaxLabelTextBytes) return TooMuchWorkbookText();
  if (bare.empty()) return BookCell{};
  texts_.emplace_back(bare);
  return BookCell{.value = static_cast<double>(texts_.size() - 1), .kind = BookCell::Kind::kText};
}

absl::Status Workbook::CheckRoomFor(size_t cells) const {
  if (cells <= kMaxWorkbookCells - cells_) return absl::OkStatus();
  return BadInput("the workbook has over {} cells. Name one sheet with --sheet, or save it as CSV",
                  Grouped(kMaxWorkbookCells));
}

absl::Status Workbook::AddCell(BookSheet& sheet, size_t row, size_t column, BookCell cell) {
  if (cell.kind == BookCell::Kind::kEmpty) return absl::OkStatus();
  if (row >= kSheetRows || column >= kSheetColumns)
    return DamagedWorkbook(fmt::format("a cell lies outside the sheet {}", Quoted(sheet.name)));
  cell.row = static_cast<uint32_t>(row);
  cell.column = static_cast<uint16_t>(column);
  if (!sheet.cells.empty() && std::pair(cell.row, cell.column) <=
                                  std::pair(sheet.cells.back().row, sheet.cells.back().column)) {
    return DamagedWorkbook(fmt::format("cell {} of the sheet {} is out of order",
                                       CellName(row, column), Quoted(sheet.name)));
  }
  KGP_RETURN_IF_ERROR(CheckRoomFor(1));
  ++cells_;
  sheet.cells.push_back(cell);
  return absl::OkStatus();
}

absl::Status Workbook::AddTallCell(BookSheet& sheet, const TallCell& cell) {
  if (cell.last_row <= cell.row) return absl::OkStatus();
  KGP_RETURN_IF_ERROR(CheckRoomFor(2));
  cells_ += 2;
  sheet.tall_cells.push_back(cell);
  return absl::OkStatus();
}

absl::Status TooMuchWorkbookText() {
  return BadInput("the workbook has over {} of text. Save the sheet as CSV",
                  Mebibytes(kMaxLabelTextBytes));
}

absl::Status AppendToCell(std::string& text, std::string_view piece) {
  if (text.size() + piece.size() > kLongestCellText)
    return DamagedWorkbook(fmt::format("a cell has over {} of text", Mebibytes(kLongestCellText)));
  text += piece;
  return absl::OkStatus();
}

std::string ColumnLetters(size_t column) {
  std::string letters;
  for (size_t rest = column + 1; rest > 0; rest = (rest - 1) / 26)
    letters.insert(letters.begin(), static_cast<char>('A' + ((rest - 1) % 26)));
  return letters;
}

std::string CellName(size_t row, size_t column) {
  return ColumnLetters(column) + std::to_string(row + 1);
}

bool IsTotalFormula(std::string_view formula, size_t row, size_t column) {
  const auto has = [formula](std::string_view part) {
    return formula.find(part) != std::string_view::npos;
  };
  // MAX(A$2:A9)+1 numbers a row.
  const bool is_summary =
      formula.ends_with(')') && (has("MEDIAN(") || has("MAX(") || has("MIN(") || has("STDEV"));
  if (!has("SUM(") && !has("SUBTOTAL(") && !has("AVERAGE(") && !is_summary) return false;
  // As in the totals of one of Excel's tables: SUBTOTAL(109,Sales[price]).
  if (formula.starts_with("SUBTOTAL(") && formula.ends_with("])") && !has(":")) return true;
  // OpenDocument writes B2:B9 as [.B2:.B9].
  const std::string plain = absl::StrReplaceAll({formula.data(), formula.size()},
                                                {{"$", ""}, {"[.", ""}, {":.", ":"}, {"]", ""}});
  const std::string letters = ColumnLetters(column);
  for (absl::string_view range : absl::StrSplit(plain, absl::ByAnyChar("(),;"))) {
    const std::pair<absl::string_view, absl::string_view> ends = absl::StrSplit(range, ':');
    const auto line_of = [&letters](absl::string_view end) {
      size_t line = 0;
      return absl::ConsumePrefix(&end, letters) && absl::SimpleAtoi(end, &line) ? line : 0;
    };
    const size_t first = line_of(ends.first);
    const size_t last = line_of(ends.second);
    if (first > 0 && first < last && last <= row) return true;
  }
  return false;
}

bool NamesSheet(const std::string& wanted, const std::string& name) {
  return Folded(wanted) == Folded(name);
}

}  // namespace kgp
