#include "client/io/workbook.h"

#include <algorithm>
#include <vector>

#include "client/io/file_start.h"
#include "client/io/header.h"
#include "client/io/workbook_formats.h"
#include "client/io/workbook_table.h"
#include "common/base/text.h"

namespace kgp {
namespace {

// A cover or a page of notes has no two rows with a value, or with several cells.
bool HoldsData(const BookSheet& sheet) {
  const BookCell* before = nullptr;
  const BookCell* first = nullptr;
  for (const BookCell& cell : sheet.cells) {
    if (cell.kind != BookCell::Kind::kText || (before != nullptr && before->row == cell.row)) {
      if (first != nullptr && first->row != cell.row) return true;
      first = &cell;
    }
    before = &cell;
  }
  return false;
}

template <typename Test>
std::vector<const BookSheet*> SheetsWhere(const Workbook& book, const Test& test) {
  std::vector<const BookSheet*> sheets;
  for (const BookSheet& sheet : book.sheets()) {
    if (test(sheet)) sheets.push_back(&sheet);
  }
  return sheets;
}

std::string SheetNames(const std::vector<const BookSheet*>& sheets) {
  std::vector<std::string> names(sheets.size());
  std::ranges::transform(sheets, names.begin(), &BookSheet::name);
  return Listed(names);
}

absl::StatusOr<const BookSheet*> ChooseSheet(const Workbook& book, const FileOptions& options) {
  const auto is_filled = [](const BookSheet& sheet) { return !sheet.cells.empty(); };
  if (!options.sheet.empty()) {
    const auto named =
        SheetsWhere(book, [&](const BookSheet& sheet) { return IsWanted(sheet, options.sheet); });
    if (named.empty()) {
      return BadInput("there is no sheet {}. Give {} one of {}", Quoted(options.sheet),
                      options.sheet_flag,
                      SheetNames(SheetsWhere(book, [](const BookSheet&) { return true; })));
    }
    if (is_filled(*named.front())) return named.front();
    return BadInput("the sheet {} is empty", Quoted(named.front()->name));
  }
  std::vector<const BookSheet*> sheets = SheetsWhere(book, HoldsData);
  if (sheets.empty()) sheets = SheetsWhere(book, is_filled);
  if (sheets.size() == 1) return sheets.front();
  if (!sheets.empty()) {
    return BadInput("{} sheets have data: {}. Name one with {}", sheets.size(), SheetNames(sheets),
                    options.sheet_flag);
  }
  const auto hidden = SheetsWhere(book, [](const BookSheet& sheet) { return sheet.is_hidden; });
  if (hidden.empty()) return BadInput("the workbook is empty");
  return BadInput("only hidden sheets may have data: {}. Name one with {}", SheetNames(hidden),
                  options.sheet_flag);
}

}  // namespace

bool IsWorkbook(const std::string& path) {
  // In a zip archive, the first part's name follows a header of this size.
  constexpr size_t kFirstName = 30;
  const std::string start = StartOfFile(path, 4 * kFirstName);
  if (!start.starts_with("PK\x03\x04") || start.size() < kFirstName) return false;
  if (const auto archive = WorkbookArchive::Open(path); archive.ok()) {
    return archive->Has("xl/workbook.xml") || archive->Has("xl/workbook.bin") ||
           (archive->Has("content.xml") && archive->Has("META-INF/manifest.xml"));
  }
  const std::string_view name = std::string_view(start).substr(kFirstName);
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"[Content_Types]", "_rels/", "docProps/", "xl/",
                                              "mimetype"},
      [name](std::string_view known) { return name.starts_with(known); });
}

absl::StatusOr<Frame> ReadWorkbook(const std::string& path, const FileOptions& options) {
  const std::string file = FileName(path);
  KGP_ASSIGN_OR_RETURN(WorkbookArchive archive, At(file, WorkbookArchive::Open(path)));
  const bool is_ods = archive.Has("content.xml");
  KGP_ASSIGN_OR_RETURN(const Workbook book,
                       At(file, (is_ods ? ReadOds : ReadXlsx)(archive, options.sheet)));
  KGP_ASSIGN_OR_RETURN(const BookSheet* sheet, At(file, ChooseSheet(book, options)));
  KGP_ASSIGN_OR_RETURN(Frame frame, FrameOfSheet(book, *sheet, path, options));
  const Layout& layout = frame.layout;
  const std::string units =
      layout.units_line > 0 ? fmt::format(", units on line {} skipped", layout.units_line) : "";
  frame.description = fmt::format(
      "the sheet {} of an {} workbook, {}{}{}", Quoted(sheet->name), is_ods ? ".ods" : ".xlsx",
      layout.header_line > 0 ? fmt::format("a header on line {}", layout.header_line)
                             : fmt::format("no header, rows from line {}", layout.first_line),
      units, sheet->has_hidden_cells ? ", with its hidden rows and columns" : "");
  return frame;
}

}  // namespace kgp
