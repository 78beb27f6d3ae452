#pragma once

#include <string>

#include "client/io/file_options.h"
#include "client/io/frame.h"
#include "client/io/workbook_cells.h"

namespace kgp {

// Finds the header, the rows and the totals of a sheet that has cells, as in a text file.
absl::StatusOr<Frame> FrameOfSheet(const Workbook& book, const BookSheet& sheet,
                                   const std::string& path, const FileOptions& options);

}  // namespace kgp
