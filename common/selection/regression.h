#pragma once

#include "common/selection/problem.h"

namespace kgp {

// A target of numbers, under squared error, beside a Euclidean smoother.
class Regression : public Problem {
 public:
  using Problem::Problem;

  absl::StatusOr<DataPlan> Plan() const override;
  std::vector<double> Outcomes(const std::vector<double>& predictions,
                               const Rows& rows) const override;
  double LossOf(double outcome) const override;
  // Where most targets are 0, the huge ones make the mean.
  bool MayHaveWildRows() const override { return !has_rare_events_; }
  double NegativeLogLikelihood(double mean_loss, size_t rows) const override;
  double RelativeError(const std::vector<double>& predictions, const Rows& rows) const override;
  v1::Fit Scored(const DataPlan& plan, const std::vector<double>& predictions,
                 const Rows& rows) const override;
  double Nmse(const DataPlan& plan, const Candidate& assessed) const override;
  Diagnostics Summarise(const DataPlan& plan, const Candidate& result, const Candidate& baseline,
                        v1::Summary& summary) const override;
  Diagnostics InputDiagnostics() const override;

 private:
  bool has_rare_events_ = SettingFor(schema(), training()).has_rare_events;
};

}  // namespace kgp
