#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "common/base/status.h"

namespace kgp {

struct Record {
  // The line on which it starts, from 1.
  size_t line = 1;
  // Without their quotes and outer spaces. A blank line has none.
  std::vector<std::string> cells;
};

// Passes each record of a comma-separated file to `consume`, and stops at the first error. Lines
// may end in LF, CRLF or CR, and a UTF-8 byte-order mark is dropped.
absl::Status ReadCsv(const std::string& path,
                     const std::function<absl::Status(const Record&)>& consume);

// "houses.csv, line 12", for messages.
std::string LineOf(const std::string& path, size_t line);

}  // namespace kgp
