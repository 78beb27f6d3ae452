// Weka's ARFF: lines that declare the columns, and then rows, dense or sparse.
#pragma once

#include "client/io/csv.h"
#include "client/io/layout.h"

namespace kgp {

// Whether it starts with @relation, and the user has named no delimiter or header.
bool IsArff(TextSource& source, const FileOptions& options);

absl::StatusOr<Layout> ArffLayout(TextSource& source);

// Passes on each row, with a cell for each column.
absl::Status ReadArff(TextSource& source, Pass pass, const RecordReader& consume);

}  // namespace kgp
