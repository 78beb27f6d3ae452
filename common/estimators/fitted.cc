#include "common/estimators/fitted.h"

#include <algorithm>

#include "common/estimators/ridge/posterior_variance.h"
#include "common/expr/trees.h"

namespace kgp {

Predictive SingleFit::Predict(const Rows& queries, const Wanted& wanted) const {
  Predictive predictive;
  if (wanted.means) predictive.means = Means(queries, wanted.succession);
  if (wanted.bars) predictive.variances = Variances(queries, wanted);
  return predictive;
}

std::vector<double> SingleFit::Variances(const Rows& queries, const Wanted& wanted) const {
  // Two random rows have a similarity of about 1/e.
  const float weight = 0.5F / static_cast<float>(queries.features());
  const Program stand_in = trees::Call(
      Op::kRidge, static_cast<float>(std::clamp(wanted.error_variance, 1e-4, 1.0)),
      trees::Decay(trees::Sum(trees::Scaled(weight, trees::SquaredGap(trees::Value())))));
  return PosteriorVariances(stand_in, queries, references(), wanted);
}

}  // namespace kgp
