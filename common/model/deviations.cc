#include "common/model/deviations.h"

#include <cmath>
#include <utility>

#include "common/data/duplicates.h"
#include "common/data/schema.h"

namespace kgp {

Deviations::Deviations(const Predictor& predictor, double error_variance)
    : predictor_(predictor),
      error_variance_(error_variance),
      is_copy_(predictor.training().count(), true) {
  for (const uint32_t row : DistinctRows(predictor.training())) is_copy_[row] = false;
}

std::vector<double> Deviations::Of(const Rows& rows, const Bars& bars) const {
  const auto or_copy = [&](size_t query, uint32_t row) {
    return is_copy_[row] || (bars && bars(query, row));
  };
  std::vector<double> deviations =
      predictor_.fitted()
          .Predict(predictor_.Prepared(rows), {false, or_copy, error_variance_})
          .variances;
  for (double& deviation : deviations) deviation = std::sqrt(deviation);
  return deviations;
}

ErrorCases Deviations::CasesFor(Rows rows, std::vector<double> exposures, std::vector<double> means,
                                std::vector<double> deviations) const {
  const v1::Column& target = predictor_.target();
  ErrorCases cases{std::move(rows), std::move(means), std::move(deviations), std::move(exposures)};
  for (size_t row = 0; row < cases.means.size(); ++row) {
    double factor = cases.exposure(row);
    // The slope of the transform's inverse.
    if (target.has_transform() && target.deviation() > 0) {
      const double shift = target.transform().kind() == v1::Transform::KIND_LOG1P ? factor : 0;
      factor = (cases.means[row] + shift) * target.deviation() / OwnDeviation(target);
    }
    cases.deviations[row] = std::fmin(std::fmax(factor * cases.deviations[row], 1e-100), 1e100);
  }
  return cases;
}

}  // namespace kgp
