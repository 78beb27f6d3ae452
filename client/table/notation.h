// What is decided once for a file: its decimal mark, and the order in its dates.
#pragma once

#include <optional>
#include <vector>

#include "client/table/columns.h"
#include "client/table/sheet.h"

namespace kgp {

// Each is absent if nothing settles it. A cell that depends on it is then an error.
struct Notation {
  std::optional<char> decimal_mark;
  std::optional<DateOrder> date_order;
};

// Reads on until the chosen columns leave no doubt, or for `most_rows`. The others count where
// those do not decide.
absl::StatusOr<Notation> FindNotation(Sheet& sheet, const std::vector<Choice>& choices,
                                      const FileOptions& options, size_t most_rows);

}  // namespace kgp
