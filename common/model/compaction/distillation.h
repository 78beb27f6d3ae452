// Fits a few prototypes to do the work of all training rows (docs/sharing.md).
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/model/predictor.h"

namespace kgp {

struct Student {
  Program program;
  // With ranks.
  Rows prototypes;
  // For each prototype, the training rows that it is the mean of.
  std::vector<std::vector<uint32_t>> rows_behind;
  // For each member. Empty for a plain formula.
  std::vector<v1::Solution> solutions;
  // As in v1::Compact.
  std::vector<uint32_t> typical;
};

// `training` has all of the model's rows as a table would give them, and the teacher was fitted to
// `rows` among them.
absl::StatusOr<Student> Distil(const Predictor& teacher, const v1::Schema& schema,
                               const Rows& training, std::span<const uint32_t> rows,
                               size_t most_prototypes);

// As Fitted gives them, for rows with ranks.
std::vector<double> MeansOf(const Student& student, const Rows& rows);

}  // namespace kgp
