#pragma once

#include "common/estimators/estimator.h"
#include "common/expr/ensemble.h"

namespace kgp {

// Adds a member's values, times its weight, to totals that may begin empty.
void AddMultiple(double weight, std::span<const double> values, std::vector<double>& totals);

// The weighted mean of other fitted models, which have the same reference rows.
class EnsembleFit : public Fitted {
 public:
  // There is a solution for each member of the program, and it has been checked.
  EnsembleFit(const Program& program, const std::shared_ptr<const Rows>& references,
              std::span<const v1::Solution> solutions);

  Predictive Predict(const Rows& queries, const Wanted& wanted) const override;
  absl::Status Attribute(const Rows& queries, std::span<const Contest> contests,
                         const AttributionSink& sink) const override;

 private:
  std::vector<std::pair<double, std::unique_ptr<Fitted>>> members_;
};

}  // namespace kgp
