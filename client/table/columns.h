// Which of a file's columns to read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "common/base/status.h"
#include "kgp/v1/spec.pb.h"

namespace kgp {

using Header = std::vector<std::string>;

enum class Reading : uint8_t {
  // Numbers or categories, as the cells show.
  kInferred,
  // Some may be missing.
  kNumber,
  kCategory,
  // Numbers, with none missing.
  kTarget,
  // The same, and none below zero.
  kWeight,
  // Any text, with none missing.
  kGroup,
  // Numbers, or else dates that start with the year, with none missing.
  kTime,
};

struct Choice {
  size_t column;
  Reading reading;
};

// The features in the file's order, then any weight, group and time, and last the target. The spec
// names columns, or numbers them from 1.
absl::StatusOr<std::vector<Choice>> TrainingColumns(const Header& header,
                                                    const v1::RunSpec::Table& spec);

bool HasColumn(const Header& header, const std::string& name);

// The columns with these names, in this order. Letter case is ignored, though an exact match wins.
absl::StatusOr<std::vector<size_t>> ColumnsNamed(const Header& header,
                                                 const std::vector<std::string>& names);

}  // namespace kgp
