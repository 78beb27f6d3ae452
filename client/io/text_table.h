#pragma once

#include "client/io/table_source.h"

namespace kgp {

// A file of text, whose cells show what their columns are.
absl::StatusOr<std::unique_ptr<TableSource>> OpenTextTable(const std::string& path,
                                                           const FileOptions& options);

}  // namespace kgp
