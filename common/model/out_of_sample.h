#pragma once

#include <cstdint>
#include <vector>

#include "common/base/status.h"
#include "common/model/predictor.h"

namespace kgp {

// Training rows, each with a prediction that was not made from the row itself.
struct OutOfSample {
  std::vector<uint32_t> rows;
  // Standardised, and finite. For classes: row after row, each one's probability.
  std::vector<double> predictions;
  v1::ErrorKind kind = v1::ERROR_KIND_TRAINING;
  // For a training error: no row was predicted from its own group, or from later times.
  bool is_by_group = false;
};

// Checks what a model keeps.
absl::StatusOr<OutOfSample> SampleIn(const v1::Exam& kept, const Predictor& predictor);

// In the target's units, with any exposure. For classes, each row has its probabilities and its
// class's number.
struct Outcomes {
  std::vector<double> predicted;
  std::vector<double> actual;
};

Outcomes OutcomesOf(const Predictor& predictor, const OutOfSample& sample);

// Those behind the model's reported error. If it keeps none, its rows are predicted now, which for
// ridge costs a few fits.
absl::StatusOr<OutOfSample> OutOfSampleOf(const v1::Model& model, const Predictor& predictor);

// The same, with the searched rows if the model keeps their predictions. If there are few held-out
// groups, it leaves out all in turn instead, if that is quick.
absl::StatusOr<OutOfSample> OutOfSampleForIntervals(const v1::Model& model,
                                                    const Predictor& predictor);

}  // namespace kgp
