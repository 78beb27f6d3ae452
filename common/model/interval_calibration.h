// Learns a model's predictive distributions from its out-of-sample errors (docs/uncertainty.md).
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/model/error_model.h"
#include "common/model/out_of_sample.h"

namespace kgp {

struct IntervalCalibration {
  v1::Intervals intervals;
  // The sample's rows, with their targets.
  ErrorCases cases;
};

// What will answer queries: the model's own predictor, or a compact one.
struct Answerer {
  const Predictor& predictor;
  // For a compact one: the training rows behind each prototype.
  std::span<const std::vector<uint32_t>> rows_behind;
};

// The model has its training rows, and `own` is its predictor.
absl::StatusOr<IntervalCalibration> CalibrateIntervals(const v1::Model& model, const Predictor& own,
                                                       const OutOfSample& sample,
                                                       const Answerer& answerer);

}  // namespace kgp
