#include "common/model/cross_fits.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/data/sampling.h"
#include "common/estimators/registry.h"
#include "common/expr/ensemble.h"

namespace kgp {

double FitWorkOf(const Predictor& predictor, size_t rows) {
  double work = 0;
  for (const Member& member : MembersOf(predictor.program()))
    work += EstimatorOf(member.program).FitWork(rows);
  return work;
}

size_t RowsWithin(const Predictor& predictor, double work) {
  constexpr size_t kFewestRows = 500;
  size_t rows = predictor.training().count();
  while (rows > kFewestRows && FitWorkOf(predictor, rows) > work) rows -= rows / 16;
  return rows;
}

bool IsQuickToFit(const Predictor& predictor) {
  // One ridge on 10,000 rows, which takes seconds.
  constexpr double kMostWork = 1e12;
  return FitWorkOf(predictor, predictor.training().count()) <= kMostWork;
}

std::vector<CrossFit> CrossFitsOf(const Predictor& predictor, size_t count) {
  const Rows& training = predictor.training();
  Random random(0, Purpose::kExplainedRows);
  const FoldedSample sample =
      Tenths(training.count(), random, {training.groups(), predictor.is_in_time()});
  std::vector<CrossFit> fits;
  for (const Fold& fold : sample.folds) {
    if (count == 0) break;
    const std::vector<uint32_t> rows = Gather(sample.rows, IndicesIn(fold.rows));
    absl::StatusOr<Predictor> without =
        predictor.Without(Gather(sample.rows, IndicesIn(fold.LeftOut(training.count()))));
    if (!without.ok()) return {};
    fits.push_back({*std::move(without), Gather(rows, random.Sample(count, rows.size()))});
    count -= fits.back().rows.size();
  }
  return fits;
}

}  // namespace kgp
