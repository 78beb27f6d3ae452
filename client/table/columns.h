// Which of a file's columns to read.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/status.h"
#include "kgp/v1/spec.pb.h"

namespace kgp {

using Header = std::vector<std::string>;

// A finite number with a decimal point, in plain or scientific form.
std::optional<double> ParseNumber(std::string_view text);

// The features in the file's order, then the target. The spec names columns, or numbers them
// from 1.
absl::StatusOr<std::vector<size_t>> TrainingColumns(const Header& header,
                                                    const v1::RunSpec::Table& spec);

// The columns with these names, in this order. Letter case is ignored, though an exact match wins.
absl::StatusOr<std::vector<size_t>> ColumnsNamed(const Header& header,
                                                 const std::vector<std::string>& names);

}  // namespace kgp
