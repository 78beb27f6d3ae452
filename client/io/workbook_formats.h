// The readers of each format. Every sheet is listed, but only some get their cells: the one that
// is `wanted`, or if that is empty, those that are not hidden. Errors do not name the file.
#pragma once

#include <string>
#include <string_view>

#include "client/io/workbook_archive.h"
#include "client/io/workbook_cells.h"

namespace kgp {

absl::StatusOr<Workbook> ReadXlsx(WorkbookArchive& archive, const std::string& wanted);
absl::StatusOr<Workbook> ReadOds(WorkbookArchive& archive, const std::string& wanted);

inline bool IsWanted(const BookSheet& sheet, const std::string& wanted) {
  return wanted.empty() ? !sheet.is_hidden : NamesSheet(wanted, sheet.name);
}

}  // namespace kgp
