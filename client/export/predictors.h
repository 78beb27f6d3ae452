// What Fitted::Predict gives, on the standardised scale. It goes by each estimator's
// PredictionRule.
#pragma once

#include <cstddef>
#include <vector>

#include "client/export/reference_rows.h"
#include "common/base/status.h"
#include "common/expr/ensemble.h"
#include "common/model/predictor.h"

namespace kgp::graph {

// A model's program, between the queries and its reference rows. It refers to the predictor.
struct Inference {
  Inference(const Predictor& own, const v1::Schema& schema, Tensor features);

  // [queries, 1, references].
  Tensor Kernel(Subtree program) const;

  const Predictor* predictor;
  std::vector<Member> members;
  Side queries;
  ReferenceRows references;
};

// These two are for numbers, and give [queries, 1]: one member's mean, and the ensemble's.
absl::StatusOr<Tensor> MeanOf(const Inference& inference, size_t member);
absl::StatusOr<Tensor> MeansOf(const Inference& inference);

// [queries, classes].
Tensor ProbabilitiesOf(const Inference& inference);

}  // namespace kgp::graph
