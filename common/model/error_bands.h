#pragma once

#include <span>
#include <vector>

#include "common/base/status.h"
#include "common/model/distribution.h"
#include "kgp/v1/intervals.pb.h"

namespace kgp {

// Conformal quantiles of standardised errors, in overlapping bands by the size of the prediction.
class ErrorBands {
 public:
  ErrorBands() = default;
  // Each case has its prediction and its error. There is at least one. Bands are
  // further apart than `least_gap`.
  ErrorBands(const std::vector<double>& means, const std::vector<double>& errors, double least_gap);

  // From and to the two parts of the message that are about bands.
  static absl::StatusOr<ErrorBands> FromProto(const v1::ErrorModel& message);
  void Store(v1::ErrorModel& message) const;

  // Between the two nearest bands.
  ErrorQuantiles At(double mean) const;

 private:
  // From 0 for the first band's middle, to the last's number.
  double PlaceOf(double mean) const;

  // In rising order, and no two equal.
  std::vector<double> middles_;
  std::vector<ErrorQuantiles> bands_;
};

}  // namespace kgp
