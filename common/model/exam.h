#pragma once

#include <cstdint>
#include <vector>

#include "common/base/status.h"
#include "common/model/predictor.h"

namespace kgp {

// Training rows, each with a prediction that was not made from the row itself.
struct Exam {
  std::vector<uint32_t> rows;
  // Standardised, and finite. For classes: row after row, each one's probability.
  std::vector<double> predictions;
  v1::ErrorKind kind = v1::ERROR_KIND_TRAINING;
  // For a training error: no row was predicted from its own group.
  bool is_by_group = false;
};

// The one behind the model's announced error. An older model keeps none, so some of its rows are
// predicted from the others now, which for ridge costs about two fits.
absl::StatusOr<Exam> ExamOf(const v1::Model& model, const Predictor& predictor);

// The same, unless that has few groups, or left out single rows whose groups make them too easy.
// Then it leaves out each group in turn, if that is quick.
absl::StatusOr<Exam> ExamForIntervals(const v1::Model& model, const Predictor& predictor);

}  // namespace kgp
