#include "client/export/variances.h"

#include <algorithm>
#include <cmath>

#include "client/export/kernels.h"
#include "client/export/numerics.h"
#include "common/estimators/registry.h"
#include "common/estimators/ridge/posterior_variance.h"
#include "common/estimators/warped_ridge/target_warp.h"
#include "common/kernel/gram.h"

namespace kgp::graph {
namespace {

// [queries, 1, count + 1, count + 1]: the noisy Gram matrix of each query's nearest rows and, last,
// of itself. Where there are too few, the spare rows have no covariance with any other.
Tensor GramOfNeighbours(const Inference& inference, const Program& ridge, Tensor is_barred,
                        int64_t count) {
  const ReferenceRows& references = inference.references;
  const Subtree kernel = LastArgument(ridge);
  const Tensor diagonal =
      KernelOf(kernel, {references.side(), references.side()}, references.rows());
  const Tensor gaps = CoarseDistance(diagonal - (2 * inference.Kernel(ridge)));
  const Tensor distances = Reshape(Where(Or(is_barred, IsNan(gaps)), HUGE_VAL, gaps), {0, -1});
  const Tensor places = PlacesOfLeast(distances, 1, count);

  const auto with_query = [](Tensor theirs, Tensor own) {
    return Concat({theirs, Transpose(own, {0, 2, 1})}, 1);
  };
  const Side nearest = references.RowsAt(places);
  const Tensor columns = with_query(nearest.columns, inference.queries.columns);
  const Tensor ranks = with_query(nearest.ranks, inference.queries.ranks);
  const Tensor one = 1 + AsNumber(Pick(inference.queries.columns, 0, 1) < -HUGE_VAL);
  const Tensor weights = with_query(references.WeightsAt(places), one);
  const Tensor is_there =
      with_query(WithAxis(AsNumber(TakeAlong(distances, places, 1) < HUGE_VAL), 2), one);

  const auto across = [](Tensor rows) { return WithAxis(Transpose(rows, {0, 2, 1}), 1); };
  const Tensor identity = DiagonalMatrix(places.graph(), std::vector(count + 1, 1.0));
  const Pairs pairs{{WithAxis(columns, 3), WithAxis(ranks, 3)},
                    {across(columns), across(ranks)},
                    WithAxis(identity, 1)};
  const Tensor counts = WithAxis(is_there, 3) * across(is_there);
  const Tensor gram =
      Reshape(Where(0 < counts, KernelOf(kernel, pairs, references.rows()), WithAxis(identity, 1)),
              {0, count + 1, count + 1});
  return WithAxis(gram + (identity * ((kJitter * gram) + (Estimator::SettingOf(ridge) / weights))),
                  1);
}

}  // namespace

absl::StatusOr<Tensor> VariancesOf(const Inference& inference, const std::vector<bool>& copies,
                                   double error_variance) {
  const ReferenceRows& references = inference.references;
  const int64_t count = std::min<int64_t>(kPosteriorNeighbours, references.count());
  const Tensor is_barred =
      0 < references.ByRow([&copies](uint32_t row) { return copies[row] ? 1 : 0; }, /*padding=*/1);
  std::vector<Tensor> grams;
  for (const auto& [weight, program] : inference.members) {
    const Program ridge = HasKernel(EstimatorOf(program).traits().rule)
                              ? program
                              : StandInRidge(references.rows().features(), error_variance);
    grams.push_back(GramOfNeighbours(inference, ridge, is_barred, count));
  }
  // One elimination serves all members.
  const Tensor priors = Concat(grams, 1);
  const auto [rest, is_definite] = Eliminate(priors, count);
  const Tensor left = EntryOf(rest, count, count);
  const Tensor found = Where(And(is_definite, 0 < left), left, EntryOf(priors, count, count));
  const Tensor variances =
      Reshape(Max(Where(found < kMostVariance, found, kMostVariance), kLeastVariance), {0, -1});

  Tensor total = kLeastVariance;
  for (size_t member = 0; member < inference.members.size(); ++member) {
    const auto& [weight, program] = inference.members[member];
    Tensor variance = Pick(variances, member, 1);
    if (EstimatorOf(program).traits().rule == PredictionRule::kWarpedExpansion) {
      KGP_ASSIGN_OR_RETURN(const Tensor mean, MeanOf(inference, member));
      variance =
          variance * Square(Held(1 + (WarpOf(program).bend * mean), TargetWarp::kFloor, 1e30));
    }
    total = total + (weight * variance);
  }
  return total;
}

}  // namespace kgp::graph
