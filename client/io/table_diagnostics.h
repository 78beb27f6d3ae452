// What in a table can be read, but may cost accuracy unnoticed. Its columns have the schema's
// names.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "client/io/table.h"
#include "common/data/diagnostic.h"
#include "kgp/v1/data.pb.h"

namespace kgp {

// Rows that lack a number in a column where no training row did.
std::vector<size_t> RowsWithNewGaps(const Table& table, const v1::Schema& schema);

inline constexpr size_t kMostNamedLabels = 5;

// The rows in which a column has a label that the schema does not hold.
struct NewLabels {
  std::string column;
  std::vector<size_t> rows;
  // The first few, and more than a warning names if there are more.
  std::vector<std::string> labels;
};

std::vector<NewLabels> NewLabelsByColumn(const Table& table, const v1::Schema& schema);
std::vector<size_t> RowsWithNewLabels(const std::vector<NewLabels>& columns);

// A warning for each category in which two labels look alike, and for each category or target
// in which NA is a label.
Diagnostics LookAlikeLabels(const Table& table);

// A warning for each column in which an extreme value, such as a code for "unknown", makes most of
// the others equal once they are standardised to floats.
Diagnostics BlurredColumns(const std::string& path, const Table& table, const v1::Schema& schema);

}  // namespace kgp
