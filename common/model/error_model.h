#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "common/data/rows.h"
#include "common/model/distribution.h"
#include "kgp/v1/intervals.pb.h"

namespace kgp {

// Rows with their predictions.
struct ErrorCases {
  double exposure(size_t row) const { return exposures.empty() ? 1 : exposures[row]; }

  Rows rows;
  // In the target's units, and with any exposure.
  std::vector<double> means;
  // A Gaussian process's predictive standard deviations, over the target's. They are above zero.
  std::vector<double> deviations;
  // Empty if there are none.
  std::vector<double> exposures;
  // Like the means. Empty for queries.
  std::vector<double> targets;
};

// How a model's out-of-sample errors depend on the row: their size, their skew, and the chance of a
// target on a bound (docs/uncertainty.md). Thread-safe.
class ErrorModel {
 public:
  // There is at least one case. Its mean is finite, and its exposure above zero.
  ErrorModel(const v1::Schema& schema, const ErrorCases& cases)
      : ErrorModel(schema, cases, false) {}

  // For cases that all come from one later period. Its bias does not shift the distributions, and
  // only widens them.
  static ErrorModel OfOnePeriod(const v1::Schema& schema, const ErrorCases& cases);

  // As it was before any widening.
  static absl::StatusOr<ErrorModel> FromProto(const v1::Schema& schema,
                                              const v1::ErrorModel& message);
  v1::ErrorModel ToProto() const;

  // Sets those that it reads.
  void MarkFeatures(std::vector<bool>& is_used) const;

  v1::Widening widening() const;
  absl::StatusOr<ErrorModel> With(const v1::Widening& widening) const;

  // The same, but with intervals so much wider that they hold for these other cases too.
  ErrorModel WidenedFor(const ErrorCases& cases) const;

  std::vector<Distribution> For(const ErrorCases& queries) const;

  // Over the nearest exposure in the range of the cases'.
  double ExposureRatio(double exposure) const;

 private:
  class Parts;

  ErrorModel(const v1::Schema& schema, const ErrorCases& cases, bool are_one_period);

  explicit ErrorModel(std::shared_ptr<const Parts> parts);

  std::shared_ptr<const Parts> parts_;
  std::ranges::minmax_result<double> exposures_{1, 1};
  // As in Distribution::Widened.
  std::array<double, ErrorQuantiles::kMiddle> widenings_{};
  // They already allow for a deviation that is this many times the usual.
  double allowed_excess_ = 1;
};

}  // namespace kgp
