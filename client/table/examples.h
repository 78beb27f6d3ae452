// From files to the standardised rows that runs and models use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/base/status.h"
#include "common/data/rows.h"
#include "kgp/v1/data.pb.h"
#include "kgp/v1/spec.pb.h"

namespace kgp {

struct Examples {
  Rows rows;
  // In the file's units. Empty if the target was not read.
  std::vector<double> targets;
  // Empty if the rows count alike.
  std::vector<double> weights;
  // The line of the file on which each row starts.
  std::vector<size_t> lines;
  // The first empty row that has data after it, or zero.
  size_t first_gap_line = 0;
  // See doubts.h.
  std::vector<size_t> rows_with_new_gaps;
  std::vector<size_t> rows_with_new_labels;
};

struct TrainingData {
  // From the training rows alone.
  v1::Schema schema;
  Rows training;
  std::optional<Examples> test;
  // Left out of the schema, since they tell no training rows apart.
  std::vector<std::string> constant_features;
  // The names of the columns that shape the splits, or empty.
  std::string group;
  std::string time;
  // Left out, since their weight is zero.
  size_t weightless_rows = 0;
  std::vector<std::string> warnings;
};

absl::StatusOr<TrainingData> ReadTrainingData(const std::string& path,
                                              const v1::RunSpec::Table& spec);

enum class Target : uint8_t { kSkip, kRead };

// Finds the schema's columns by name, in any order and among any others. With the target, there
// must be at least one row, and the weights are read too if the file has them.
absl::StatusOr<Examples> ReadExamples(const std::string& path, const v1::Schema& schema,
                                      Target target);

}  // namespace kgp
