#include "client/io/workbook_table.h"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "client/io/line_sorter.h"
#include "client/io/sample.h"
#include "client/io/workbook_column.h"
#include "common/base/text.h"
#include "common/data/limits.h"

namespace kgp {
namespace {

// A sheet's filled rows, from its first filled column to its last.
class SheetGrid {
 public:
  static absl::StatusOr<SheetGrid> Of(const BookSheet& sheet) {
    SheetGrid grid;
    const auto [left, right] = std::ranges::minmax(sheet.cells, {}, &BookCell::column);
    grid.first_column_ = left.column;
    grid.width_ = right.column - left.column + 1;
    for (const BookCell& cell : sheet.cells) {
      if (grid.lines_.empty() || grid.lines_.back() != cell.row + 1)
        grid.lines_.push_back(cell.row + 1);
    }
    if (grid.lines_.size() * grid.width_ > kMaxWorkbookCells) {
      return BadInput(
          "with {} that reach to {}, the sheet is over the limit of {} cells. Clear any stray "
          "cell, or save the sheet as CSV",
          Counted(grid.lines_.size(), "row"), CellName(right.row, right.column),
          Grouped(kMaxWorkbookCells));
    }
    grid.cells_.resize(grid.lines_.size() * grid.width_, &kNoCell);
    size_t row = 0;
    for (const BookCell& cell : sheet.cells) {
      row += grid.lines_[row] == cell.row + 1 ? 0 : 1;
      grid.cells_[(row * grid.width_) + cell.column - left.column] = &cell;
    }
    grid.FillDown(sheet.tall_cells);
    return grid;
  }

  size_t rows() const { return lines_.size(); }
  size_t width() const { return width_; }
  size_t line(size_t row) const { return lines_[row]; }
  // The first row on or below the line.
  size_t RowAt(size_t line) const {
    return std::ranges::lower_bound(lines_, line) - lines_.begin();
  }
  std::span<const BookCell* const> Row(size_t row) const {
    return std::span(cells_).subspan(row * width_, width_);
  }

 private:
  static constexpr BookCell kNoCell{};

  // A merged cell stands for each row that it covers.
  void FillDown(const std::vector<TallCell>& tall_cells) {
    for (const TallCell& tall : tall_cells) {
      const size_t top = RowAt(tall.row + 1);
      const size_t column = tall.column - first_column_;
      if (top == rows() || line(top) != tall.row + 1 || column >= width_) continue;
      const BookCell* cell = Row(top)[column];
      for (size_t row = top + 1; cell != &kNoCell && row < rows() &&
                                 line(row) - 1 <= tall.last_row && Row(row)[column] == &kNoCell;
           ++row) {
        cells_[(row * width_) + column] = cell;
      }
    }
  }

  size_t first_column_ = 0;
  size_t width_ = 0;
  std::vector<size_t> lines_;
  std::vector<const BookCell*> cells_;
};

class TableFinder {
 public:
  TableFinder(const Workbook& book, const SheetGrid& grid, const std::string& path,
              const FileOptions& options)
      : book_(book), grid_(grid), path_(path), options_(options) {}

  absl::StatusOr<Frame> Find() {
    KGP_ASSIGN_OR_RETURN(frame_.layout, Header());
    KGP_RETURN_IF_ERROR(SortRows());
    std::vector<const BookCell*> cells(rows_.size());
    // Each column has its own copy of a text that the file stores once.
    size_t text_bytes = 0;
    for (size_t column = 0; column < frame_.layout.names.size(); ++column) {
      std::ranges::transform(rows_, cells.begin(),
                             [&](size_t row) { return grid_.Row(row)[column]; });
      frame_.columns.push_back(ColumnOfCells(book_, cells, options_));
      for (const std::string& text : frame_.columns.back().texts) text_bytes += text.size();
      if (text_bytes > kMaxLabelTextBytes) return At(FileName(path_), TooMuchWorkbookText());
    }
    return std::move(frame_);
  }

 private:
  // A long text that many cells share is not copied whole for each.
  void Show(size_t row, Record& record) const {
    constexpr size_t kLongestName = 4096;
    record.line = grid_.line(row);
    record.cells.resize(grid_.width());
    std::ranges::transform(grid_.Row(row), record.cells.begin(), [this](const BookCell* cell) {
      const bool is_long =
          cell->kind == BookCell::Kind::kText && book_.TextOf(*cell).size() > kLongestName;
      return is_long ? fmt::format("text {}", cell->value) : ShownCell(book_, *cell);
    });
  }

  CellKind KindOf(const BookCell& cell, const std::string& shown) const {
    if (cell.kind == BookCell::Kind::kError) return CellKind::kMissing;
    return cell.kind == BookCell::Kind::kUncomputed ? CellKind::kNumber
                                                    : KindOfCell(shown, options_);
  }

  absl::StatusOr<Layout> Header() const {
    constexpr size_t kRows = 200;
    constexpr size_t kCells = 50'000;
    Sample sample{.delimiter = '\t', .width = grid_.width()};
    const size_t line = options_.header_line.value_or(0);
    const size_t first = grid_.RowAt(line);
    if (first == grid_.rows())
      return BadInput("{} is empty, so it is no header", LineOf(path_, line));
    const size_t end = std::min(grid_.rows(), first + std::min(kRows, kCells / grid_.width()));
    for (size_t row = first; row < end; ++row) {
      SampledRow& sampled = sample.rows.emplace_back();
      Show(row, sampled);
      sampled.follows_blank = FollowsBlank(row);
      for (size_t column = 0; column < grid_.width(); ++column)
        sampled.kinds.push_back(KindOf(*grid_.Row(row)[column], sampled.cells[column]));
    }
    KGP_ASSIGN_OR_RETURN(Layout layout, LayoutOf(sample, options_, path_));
    layout.names.resize(grid_.width());
    return layout;
  }

  bool FollowsBlank(size_t row) const {
    return grid_.line(row) > (row == 0 ? 0 : grid_.line(row - 1)) + 1;
  }

  const BookCell* TotalIn(size_t row) const {
    const auto cells = grid_.Row(row);
    const auto total = std::ranges::find_if(cells, &BookCell::is_total);
    return total == cells.end() ? nullptr : *total;
  }

  // The sorter knows a total by its word, and a note by having one cell.
  void MarkFooter(size_t row, Record& record) const {
    if (TotalIn(row) != nullptr) {
      record.cells.front() = "Total";
      return;
    }
    if (std::ranges::count(record.cells, "") + 1 != std::ssize(record.cells)) return;
    const auto only = std::ranges::find_if_not(record.cells, &std::string::empty);
    const bool is_text = grid_.Row(row)[only - record.cells.begin()]->kind == BookCell::Kind::kText;
    if (is_text && (FollowsBlank(row) || only->find(' ') != std::string::npos))
      record.cells = {std::string(*only)};
  }

  absl::Status Take(size_t line) {
    const size_t row = grid_.RowAt(line);
    if (const BookCell* total = TotalIn(row); total != nullptr && !options_.keeps_all_rows) {
      return BadInput(
          "{}: cell {} is a total of the rows above it, but more rows follow. Remove the "
          "subtotals, or pass --all-rows to keep them as rows",
          LineOf(path_, line), CellName(total->row, total->column));
    }
    rows_.push_back(row);
    frame_.lines.push_back(line);
    return absl::OkStatus();
  }

  absl::Status SortRows() {
    const RecordReader take = [this](const Record& record) { return Take(record.line); };
    const RecordReader leave_out = [this](const Record& record) {
      frame_.left_out.push_back(record.line);
      return absl::OkStatus();
    };
    const Layout& layout = frame_.layout;
    LineSorter sorter(layout.names, options_.precedent.labels, take, leave_out);
    size_t line = layout.first_line;
    while (layout.IsAboveRows(line)) ++line;
    Record record;
    for (size_t row = grid_.RowAt(line); row < grid_.rows(); ++row, ++line) {
      for (; line < grid_.line(row); ++line) KGP_RETURN_IF_ERROR(sorter.Add({line}));
      Show(row, record);
      MarkFooter(row, record);
      KGP_RETURN_IF_ERROR(options_.keeps_all_rows ? sorter.AddRow(record) : sorter.Add(record));
    }
    KGP_ASSIGN_OR_RETURN(frame_.footer_line, sorter.Finish());
    return absl::OkStatus();
  }

  const Workbook& book_;
  const SheetGrid& grid_;
  const std::string& path_;
  const FileOptions& options_;
  Frame frame_;
  // The grid's rows that are the table's.
  std::vector<size_t> rows_;
};

}  // namespace

absl::StatusOr<Frame> FrameOfSheet(const Workbook& book, const BookSheet& sheet,
                                   const std::string& path, const FileOptions& options) {
  KGP_ASSIGN_OR_RETURN(const SheetGrid grid, At(FileName(path), SheetGrid::Of(sheet)));
  return TableFinder(book, grid, path, options).Find();
}

}  // namespace kgp
