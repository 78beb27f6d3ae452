#include "common/estimators/ridge/posterior_variance.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "common/estimators/ridge/solver.h"
#include "common/expr/hyperparameters.h"
#include "common/expr/trees.h"
#include "common/kernel/gram.h"

namespace kgp {
namespace {

// The variance of the first row's target, given the others'.
double VarianceOfFirst(const Program& ridge, std::span<const double> hyperparameters,
                       const Rows& rows) {
  SymmetricMatrix gram = NoisyGram(ridge, hyperparameters, rows);
  const double prior = gram.at(0, 0);
  const std::optional<Cholesky> cholesky = Cholesky::Of(std::move(gram));
  std::vector<double> first(rows.count());
  first.front() = 1;
  const double variance = cholesky ? 1 / cholesky->Solve(first).front() : prior;
  return std::fmax(std::fmin(variance, kMostVariance), kLeastVariance);
}

// The query, and then those reference rows.
Rows WithNeighbours(const Rows& queries, size_t query, const Rows& references,
                    const std::vector<std::pair<double, uint32_t>>& neighbours) {
  std::vector<uint32_t> numbers = {0};
  for (const auto& [distance, row] : neighbours) numbers.push_back(row);
  Rows rows = Gather(references, numbers);
  for (size_t feature = 0; feature < rows.features(); ++feature) {
    rows.column(feature).front() = queries.column(feature)[query];
    if (rows.has_ranks()) rows.ranks(feature).front() = queries.ranks(feature)[query];
  }
  if (!rows.weights().empty()) rows.weights().front() = 1;
  return rows;
}

}  // namespace

std::vector<double> PosteriorVariances(const Program& ridge, const Rows& queries,
                                       const Rows& references, const Wanted& wanted) {
  const std::vector<double> hyperparameters = HyperparametersOf(ridge);
  const std::vector<double> diagonal = GramDiagonal(ridge, hyperparameters, references);
  std::vector<double> variances(queries.count());
  // The kernel's own squared distance, less a part that all rows share.
  std::vector<std::pair<double, uint32_t>> nearest;
  ForEachGramRow(ridge, hyperparameters, queries, references,
                 [&](size_t query, std::span<double> kernel) {
                   nearest.clear();
                   for (uint32_t row = 0; row < kernel.size(); ++row) {
                     const std::pair entry(CoarseDistance(diagonal[row] - (2 * kernel[row])), row);
                     const bool is_full = nearest.size() == kPosteriorNeighbours;
                     if (std::isnan(entry.first) || (is_full && entry >= nearest.back()) ||
                         wanted.bars(query, row))
                       continue;
                     if (is_full) nearest.pop_back();
                     nearest.insert(std::ranges::upper_bound(nearest, entry), entry);
                   }
                   variances[query] = VarianceOfFirst(
                       ridge, hyperparameters, WithNeighbours(queries, query, references, nearest));
                 });
  return variances;
}

Program StandInRidge(size_t features, double error_variance) {
  // Two random rows have a similarity of about 1/e.
  const float weight = 0.5F / static_cast<float>(features);
  return trees::Call(
      Op::kRidge, static_cast<float>(std::clamp(error_variance, 1e-4, 1.0)),
      trees::Decay(trees::Sum(trees::Scaled(weight, trees::SquaredGap(trees::Value())))));
}

}  // namespace kgp
