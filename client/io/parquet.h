// Tables in Parquet files. The program kgp-parquet reads them, beside this one: Arrow's libraries
// need another C++ runtime and another Protobuf than Debian's, and a build may do without them.
#pragma once

#include <string>

#include "client/io/frame.h"
#include "common/base/status.h"

namespace kgp {

// kgp-parquet ends with this status once it has said on stderr why it refuses a file.
inline constexpr int kParquetRefused = 2;

// By its content. A pipe never is.
bool IsParquet(const std::string& path);

absl::StatusOr<Frame> ReadParquet(const std::string& path);

}  // namespace kgp
