#include "common/learn/local_predictors.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "common/data/ranks.h"
#include "common/eval/kernel_tiles.h"
#include "common/learn/gram.h"
#include "common/learn/local_fit.h"
#include "common/learn/tile_walk.h"
#include "common/program/constants.h"

namespace kgp {
namespace {

// Takes a query's number, and the negative log of each reference row's weight.
using CostsSink = std::function<void(size_t, std::span<double>)>;

std::optional<double> PenaltyOf(const Program& program, std::span<const double> constants) {
  return program.front().op == Op::kLocalLinear ? std::optional(constants.front()) : std::nullopt;
}

void DistanceCosts(const Program& program, std::span<const double> constants, const Rows& queries,
                   const Rows& references, const CostsSink& sink) {
  KernelTiles tiles(program, constants, queries, references);
  std::vector costs(Tile::kLeft, std::vector<double>(references.count()));
  for (const Range& left : Blocks({0, queries.count()}, Tile::kLeft)) {
    for (const Range& right : Blocks({0, references.count()}, Tile::kRight)) {
      const Tile& tile = tiles.Evaluate(left.begin, right.begin);
      for (size_t query = 0; query < left.size(); ++query) {
        std::copy_n(&tile[Tile::Index(query, 0)], right.size(), &costs[query][right.begin]);
      }
    }
    for (size_t query = 0; query < left.size(); ++query) sink(left.begin + query, costs[query]);
  }
}

void MeasureCosts(const Program& program, const Rows& queries, const Rows& references,
                  const CostsSink& sink) {
  Evaluator evaluator;
  evaluator.Load(CopyOf(LastArgument(program)));
  std::vector costs(Evaluator::kTileQueries, std::vector<double>(references.count()));
  for (const Range& block : Blocks({0, queries.count()}, Evaluator::kTileQueries)) {
    ForEachStrip(evaluator, queries, block, references, [&](const Strip& strip) {
      for (size_t row = 0; row < strip.references.size(); ++row) {
        const double size = std::isnan(strip.t[row]) ? INFINITY : std::abs(strip.t[row]);
        costs[strip.query - block.begin][strip.references.begin + row] =
            size + (2 * std::log1p(std::exp(-size)));
      }
    });
    for (size_t query = 0; query < block.size(); ++query) sink(block.begin + query, costs[query]);
  }
}

}  // namespace

std::vector<double> LocalPredictions(const Program& program, const Rows& queries,
                                     const Rows& references, OwnRow own_row) {
  const std::vector<double> constants = FlattenConstants(program);
  std::vector<double> predictions(queries.count());
  const CostsSink predict = [&](size_t query, std::span<double> costs) {
    if (own_row == OwnRow::kLeftOut) costs[query] = INFINITY;
    predictions[query] =
        LocalFit(queries, query, references, costs, PenaltyOf(program, constants)).prediction();
  };
  if (TypeOf(LastArgument(program)) == Type::kDistance) {
    DistanceCosts(program, constants, queries, references, predict);
  } else {
    MeasureCosts(program, WithoutRanks(queries), WithoutRanks(references), predict);
  }
  return predictions;
}

std::optional<Likelihood> LeftOutLikelihood(const Program& program,
                                            std::span<const double> constants, const Rows& rows) {
  // The derivatives of the sum of squared errors, first by each distance.
  SymmetricMatrix adjoint(rows.count());
  for (size_t column = 0; column < rows.count(); ++column)
    std::fill_n(&adjoint.at(column, column), rows.count() - column, 0);
  double squares = 0;
  double by_penalty = 0;
  DistanceCosts(program, constants, rows, rows, [&](size_t query, std::span<double> costs) {
    costs[query] = INFINITY;
    const LocalFit fit(rows, query, rows, costs, PenaltyOf(program, constants));
    const double error = fit.prediction() - rows.targets()[query];
    squares += rows.weight(query) * error * error;
    if (!std::isfinite(squares)) return;
    by_penalty += 2 * rows.weight(query) * error * fit.ByPenalty();
    const std::vector<double> slopes = fit.ByCosts();
    // Half goes to each of the two mirror images.
    for (size_t row = 0; row < rows.count(); ++row) {
      adjoint.at(std::max(row, query), std::min(row, query)) +=
          rows.weight(query) * error * slopes[row];
    }
  });
  if (!std::isfinite(squares)) return std::nullopt;

  std::vector<double> gradient = GramGradient(program, constants, rows, adjoint);
  if (PenaltyOf(program, constants)) gradient.front() += by_penalty;
  // The floor keeps a perfect fit's loss finite.
  const auto count = static_cast<double>(rows.count());
  const double mean_square = (squares / count) + 1e-12;
  for (double& slope : gradient) slope /= 2 * mean_square;
  return Likelihood{count / 2 * std::log(mean_square), gradient, squares};
}

}  // namespace kgp
