#include "common/model/spread.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "common/learn/gram.h"
#include "common/program/constants.h"

namespace kgp {
namespace {

// With the query, they fill two tiles. All rows would cost each query their number squared.
constexpr size_t kNeighbours = 31;
constexpr double kLeastVariance = 1e-12;
constexpr double kMostVariance = 1e200;

// Two random rows have a similarity of about 1/e.
Program StandIn(size_t features, double mean_square) {
  return {
      {Op::kRidge},      {Op::kConstant, static_cast<float>(std::clamp(mean_square, 1e-4, 1.0))},
      {Op::kDecay},      {Op::kSum},
      {Op::kScaled},     {Op::kConstant, 0.5F / static_cast<float>(features)},
      {Op::kSquaredGap}, {Op::kValue}};
}

// The variance of the first row's target, given the others'.
double VarianceOfFirst(const Program& ridge, std::span<const double> constants, const Rows& rows) {
  SymmetricMatrix gram = Gram(ridge, constants, rows);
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
  for (size_t feature = 0; feature < rows.features(); ++feature)
    rows.column(feature).front() = queries.column(feature)[query];
  if (!rows.weights().empty()) rows.weights().front() = 1;
  return rows;
}

std::vector<double> Variances(const Program& ridge, const Rows& queries, const Rows& references,
                              const Spread::Bars& bars) {
  const std::vector<double> constants = FlattenConstants(ridge);
  const std::vector<double> diagonal = GramDiagonal(ridge, constants, references);
  std::vector<double> variances(queries.count());
  // The kernel's own squared distance, less a part that all rows share.
  std::vector<std::pair<double, uint32_t>> nearest;
  ForEachGramRow(
      ridge, constants, queries, references, [&](size_t query, std::span<double> kernel) {
        nearest.clear();
        for (uint32_t row = 0; row < kernel.size(); ++row) {
          const std::pair entry(diagonal[row] - (2 * kernel[row]), row);
          const bool is_full = nearest.size() == kNeighbours;
          if (std::isnan(entry.first) || (is_full && entry >= nearest.back()) || bars(query, row))
            continue;
          if (is_full) nearest.pop_back();
          nearest.insert(std::ranges::upper_bound(nearest, entry), entry);
        }
        variances[query] =
            VarianceOfFirst(ridge, constants, WithNeighbours(queries, query, references, nearest));
      });
  return variances;
}

}  // namespace

Spread::Spread(const Predictor& predictor, double mean_square)
    : members_(MembersOf(Mentions(predictor.program(), Op::kRidge)
                             ? predictor.program()
                             : StandIn(predictor.training().features(), mean_square))),
      ranks_(predictor.training()),
      ranked_training_(ranks_.Append(predictor.training())),
      partition_(predictor.partition()) {
  std::erase_if(members_, [](const Member& member) { return !IsRidge(member.program); });
}

std::vector<double> Spread::Of(const Rows& queries, const Bars& bars) const {
  std::vector<double> spreads(queries.count(), kLeastVariance);
  const std::vector<std::vector<uint32_t>> routed = Route(partition_.cuts, queries);
  for (size_t cell = 0; cell < routed.size(); ++cell) {
    if (routed[cell].empty()) continue;
    const Rows own = ranks_.Append(Gather(queries, routed[cell]));
    const Rows references = Gather(ranked_training_, partition_.cells[cell]);
    const Bars bars_in_cell = [&](size_t query, uint32_t row) {
      return bars(routed[cell][query], partition_.cells[cell][row]);
    };
    for (const Member& member : members_) {
      const std::vector<double> variances =
          Variances(member.program, own, references, bars_in_cell);
      for (size_t query = 0; query < own.count(); ++query)
        spreads[routed[cell][query]] += member.share * variances[query];
    }
  }
  for (double& spread : spreads) spread = std::sqrt(spread);
  return spreads;
}

}  // namespace kgp
