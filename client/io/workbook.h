// Tables in .xlsx and .ods files.
#pragma once

#include <string>

#include "client/io/file_options.h"
#include "client/io/frame.h"
#include "common/base/status.h"

namespace kgp {

// By its content. A damaged one counts too, if its start shows what it was. A pipe never does.
bool IsWorkbook(const std::string& path);

// The sheet that the options name, or else the only one with data.
absl::StatusOr<Frame> ReadWorkbook(const std::string& path, const FileOptions& options);

}  // namespace kgp
