#pragma once

#include <span>
#include <vector>

#include "common/model/error_model.h"
#include "common/model/predictor.h"

namespace kgp {

// A Gaussian process's predictive standard deviations: how far rows lie from a model's reference
// rows. Thread-safe.
class Deviations {
 public:
  using Bars = decltype(Wanted::bars);

  // `error_variance` is as in Wanted.
  Deviations(const Predictor& predictor, double error_variance);

  // On the standardised scale. `bars` may be null.
  std::vector<double> Of(const Rows& rows, const Bars& bars) const;

  // Puts such deviations on the scale of the rows' means.
  ErrorCases CasesFor(Rows rows, std::vector<double> exposures, std::vector<double> means,
                      std::vector<double> deviations) const;

  // By reference row. A copy tells nothing that the first of its kind does not, so it is skipped.
  const std::vector<bool>& copies() const { return is_copy_; }

 private:
  Predictor predictor_;
  double error_variance_;
  std::vector<bool> is_copy_;
};

}  // namespace kgp
