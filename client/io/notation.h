// A file's decimal mark, and the order in its dates.
#pragma once

#include <optional>
#include <vector>

#include "client/io/columns.h"
#include "client/io/sheet.h"
#include "kgp/v1/data.pb.h"

namespace kgp {

// Reads on until the chosen columns leave no doubt, or for `most_rows`. The others count where
// neither those nor the training file decide.
absl::StatusOr<Notation> FindNotation(Sheet& sheet, const std::vector<Choice>& choices,
                                      const FileOptions& options, size_t most_rows);

// The same for the rows that `for_each_row` passes on, until it is told that they are enough.
absl::StatusOr<Notation> FindNotation(
    const Layout& layout, const std::vector<Choice>& choices, const FileOptions& options,
    const std::function<absl::Status(const RecordReader&)>& for_each_row);

// What a model keeps of it.
v1::Notation NotationToProto(const Notation& notation);
Notation NotationFromProto(const v1::Notation& message);

}  // namespace kgp
