#pragma once

#include <span>
#include <vector>

#include "common/model/deviations.h"
#include "common/model/error_model.h"
#include "common/model/out_of_sample.h"

namespace kgp {

// A row is unusual if its exposure is this many times beyond those of the calibration.
inline constexpr double kUnusualExposure = 2;

struct RowUncertainty {
  Distribution distribution;
  // The row is unlike the training rows, so its distribution may not hold.
  bool is_unusual = false;
};

// A predictive distribution for each row of a model of numbers, from its out-of-sample errors
// (docs/uncertainty.md). Thread-safe.
class Uncertainty {
 public:
  // The predictor is the model's own.
  static absl::StatusOr<Uncertainty> Create(const v1::Model& model, const Predictor& predictor);

  // These refuse what so few errors cannot vouch for.
  absl::Status CheckLevel(double level) const;
  absl::Status CheckQuantile(double probability) const;

  // The predictions have had any exposures applied.
  std::vector<RowUncertainty> For(const Rows& rows, std::span<const double> exposures,
                                  const Predictions& predictions, size_t threads = 1) const;

  // The rows that calibrated it, and what it would have said of them. A compact model has none.
  const OutOfSample& sample() const { return sample_; }
  const std::vector<double>& sample_targets() const { return cases_.targets; }
  std::vector<Distribution> OfSample() const { return errors_.front().For(cases_); }

  // The predictor's, and any that only say how far a target may stray.
  const std::vector<bool>& used_features() const { return used_features_; }

  const v1::Intervals& ToProto() const { return intervals_; }
  // As in Deviations.
  const std::vector<bool>& copies() const { return deviations_.copies(); }

 private:
  Uncertainty(const Predictor& predictor, const v1::Intervals& intervals)
      : intervals_(intervals),
        deviations_(predictor, intervals.error_variance()),
        used_features_(predictor.used_features()) {}

  static absl::StatusOr<Uncertainty> FromProto(const v1::Schema& schema, const Predictor& predictor,
                                               const v1::Intervals& intervals);

  v1::Intervals intervals_;
  Deviations deviations_;
  std::vector<bool> used_features_;
  // For rows within the training period, and then for each forecast.
  std::vector<ErrorModel> errors_;
  OutOfSample sample_;
  ErrorCases cases_;
};

}  // namespace kgp
