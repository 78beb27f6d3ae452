#pragma once

#include <span>
#include <vector>

#include "common/model/error_model.h"
#include "common/model/out_of_sample.h"

namespace kgp {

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

  // The rows that calibrated it, and what it would have said of them.
  const OutOfSample& sample() const { return sample_; }
  const std::vector<double>& sample_targets() const { return cases_.targets; }
  std::vector<Distribution> OfSample() const { return errors_.For(cases_); }

 private:
  using Bars = decltype(Wanted::bars);

  Uncertainty(const v1::Model& model, const Predictor& predictor, OutOfSample sample);

  // On the standardised scale.
  std::vector<double> Deviations(const Rows& rows, const Bars& bars) const;
  Bars BarsOutOfSample() const;
  double UsualDeviation() const;
  ErrorCases CasesFor(Rows rows, std::vector<double> exposures, std::vector<double> means,
                      std::vector<double> deviations) const;
  ErrorCases CasesOf(const OutOfSample& sample, const Bars& bars) const;
  void Backtest(const v1::Backtest& dates, const v1::Column& feature, const OutOfSample& later);

  Predictor predictor_;
  OutOfSample sample_;
  double error_variance_;
  // By training row. A copy tells nothing that the first of its kind does not.
  std::vector<bool> is_copy_;
  ErrorCases cases_;
  ErrorModel errors_;
  double most_usual_deviation_;

  // For rows whose date is past the training period.
  struct Forecasts {
    size_t feature;
    float end;
    ErrorModel errors;
  };
  std::vector<Forecasts> forecasts_;
};

}  // namespace kgp
