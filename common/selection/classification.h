#pragma once

#include "common/selection/problem.h"

namespace kgp {

// A target of classes, under log loss, beside an RBF kernel. Splits are stratified.
class Classification : public Problem {
 public:
  using Problem::Problem;

  absl::StatusOr<DataPlan> Plan() const override;
  std::vector<double> Outcomes(const std::vector<double>& predictions,
                               const Rows& rows) const override;
  double LossOf(double outcome) const override;
  // Log loss grows slowly enough.
  bool MayHaveWildRows() const override { return false; }
  double NegativeLogLikelihood(double mean_loss, size_t rows) const override;
  double RelativeError(const std::vector<double>& predictions, const Rows& rows) const override;
  v1::Fit Scored(const DataPlan& plan, const std::vector<double>& predictions,
                 const Rows& rows) const override;
  double Nmse(const DataPlan& plan, const Candidate& assessed) const override;
  Diagnostics Summarise(const DataPlan& plan, const Candidate& result, const Candidate& baseline,
                        v1::Summary& summary) const override;
  Diagnostics InputDiagnostics() const override;
};

}  // namespace kgp
