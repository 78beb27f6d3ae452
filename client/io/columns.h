// Which of a file's columns to read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/io/header.h"
#include "client/io/labels.h"
#include "common/base/status.h"
#include "kgp/v1/data.pb.h"
#include "kgp/v1/spec.pb.h"

namespace kgp {

enum class Reading : uint8_t {
  // Numbers, dates, booleans or categories, as the cells show. Or an id or free text, of no use.
  kInferred,
  // The same, for a column that the user asked for, and which so has a use.
  kWanted,
  // Some may be missing.
  kNumber,
  kCategory,
  // Numbers. A row that lacks it is left out.
  kTarget,
  // Numbers, with none missing and none below zero.
  kWeight,
  // Any text, with none missing.
  kGroup,
  // Numbers, or else dates, with none missing.
  kTime,
  // Each cell as it is.
  kText,
  kUnused,
  // A target of labels. A row that lacks it is left out.
  kClass,
  // That, if the cells are texts, and otherwise kTarget.
  kAnyTarget,
};

inline bool HoldsValues(Reading reading) {
  return reading != Reading::kCategory && reading != Reading::kGroup && reading != Reading::kText &&
         reading != Reading::kUnused && reading != Reading::kClass;
}

// What a column's numbers stand for.
struct ValueForm {
  v1::Column::Form form = v1::Column::FORM_UNSPECIFIED;
  std::string unit;
  // For seconds: a bit for each way in which the cells so far were written.
  uint8_t shapes = 0;
};

struct Choice {
  size_t column = 0;
  Reading reading = Reading::kInferred;
  std::string name;
  // A model's. Otherwise the cells settle it.
  std::optional<ValueForm> form;
  // For kUnused.
  std::string reason;
  // Whether a category gets codes, so that even its rare labels can count.
  bool takes_codes = false;
  // For kTime: whether it is a feature too, if it has dates that go through cycles.
  bool gives_cycles = false;
  // A model's labels for the column. For a target in training, any NA that is a class.
  std::shared_ptr<const KnownLabels> known;
};

enum class Target : uint8_t { kSkip, kRead };

// The features and the unnamed columns in the file's order, then any weight, group, time and ids,
// and last the target. The spec names columns, or numbers them from 1. To skip the target is to say
// that the file has none.
absl::StatusOr<std::vector<Choice>> TrainingColumns(const Header& header,
                                                    const v1::RunSpec::Table& spec,
                                                    Target use = Target::kRead);

// One for each column that the schema's features come from. Then the exposure or, with the target,
// the weight if the file has it. Last the target.
absl::StatusOr<std::vector<Choice>> ModelColumns(const Header& header, const v1::Schema& schema,
                                                 Target target);

// Those of the training file's id columns that this file has too.
std::vector<Choice> IdColumns(const Header& header, const v1::Schema& schema,
                              const v1::RunSpec::Table& spec);

// The training file's group and time columns, which this file must have too.
absl::StatusOr<std::vector<Choice>> GroupColumns(const Header& header, const v1::Schema& schema,
                                                 const v1::RunSpec::Table& spec);

// For a file with no header: the training file's names, with or without the target's.
absl::StatusOr<Header> HeaderByPlace(size_t width, const v1::Schema& schema, Target target);

}  // namespace kgp
