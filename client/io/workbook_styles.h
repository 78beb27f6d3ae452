// In an .xlsx file, only its number format tells a date, a time or a percentage from a number.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "client/io/workbook_archive.h"
#include "client/io/workbook_cells.h"

namespace kgp {

// For a code such as "dd/mm/yyyy" or "0.0%".
BookCell::Kind KindOfFormat(std::string_view code);

// What a number is under each of the cells' styles.
absl::StatusOr<std::vector<BookCell::Kind>> ReadStyles(WorkbookArchive& archive,
                                                       const std::string& part);

// For a stored number, which counts days if it is a date or a time.
BookCell StyledCell(double number, BookCell::Kind kind, bool counts_from_1904);

}  // namespace kgp
