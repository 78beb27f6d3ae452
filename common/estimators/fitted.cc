#include "common/estimators/fitted.h"

#include "common/estimators/ridge/posterior_variance.h"

namespace kgp {

Predictive SingleFit::Predict(const Rows& queries, const Wanted& wanted) const {
  Predictive predictive;
  if (wanted.means) predictive.means = Means(queries, wanted.succession);
  if (wanted.bars) predictive.variances = Variances(queries, wanted);
  return predictive;
}

std::vector<double> SingleFit::Variances(const Rows& queries, const Wanted& wanted) const {
  return PosteriorVariances(StandInRidge(queries.features(), wanted.error_variance), queries,
                            references(), wanted);
}

}  // namespace kgp
