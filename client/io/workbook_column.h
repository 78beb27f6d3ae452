#pragma once

#include <span>
#include <string>

#include "client/io/file_options.h"
#include "client/io/frame.h"
#include "client/io/workbook_cells.h"

namespace kgp {

// As a text file would have it, with all its digits.
std::string ShownCell(const Workbook& book, const BookCell& cell);

// Values of one type keep it. Texts and mixtures are left to be read as a text file's cells are.
FrameColumn ColumnOfCells(const Workbook& book, std::span<const BookCell* const> cells,
                          const FileOptions& options);

}  // namespace kgp
