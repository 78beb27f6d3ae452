// Splits a prediction among the table's columns (docs/explanations.md).
//
// A coalition of columns is worth the mean score of the background rows, once they have the query's
// cells in those columns. Each background row is thus a game of its own, among the columns in which
// it differs from the query. A small game is solved by scoring every coalition. A larger one is
// sampled along a permutation and its reverse, which is exact unless three columns act together
// (Mitchell, Cooper, Frank and Holmes, "Sampling Permutations for Shapley Value Estimation").
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "common/model/explanation/games.h"

namespace kgp {

// Of one score of one row. The base and the columns add up to it.
struct Contributions {
  // NaN if the row has no prediction.
  double base = NAN;
  // For each of the schema's source columns. Empty if the row has no prediction.
  std::vector<double> by_column;
  // The largest of their standard errors from sampling.
  double standard_error = 0;
};

// A row's result does not depend on the other rows, or on the threads. Thread-safe.
class Shapley {
 public:
  Shapley(const Predictor& predictor, const v1::Schema& schema);

  const std::vector<SourceColumn>& columns() const { return columns_; }
  const Rows& background() const { return background_; }

  // Row after row, for each of its scores. There is an exposure for each row, or none.
  std::vector<Contributions> Of(const Rows& rows, std::span<const double> exposures = {},
                                size_t threads = 1) const;

 private:
  // For each background row.
  std::vector<Game> GamesOf(const std::vector<float>& query) const;
  std::vector<Contributions> OfRow(const std::vector<float>& query,
                                   std::span<const double> scores) const;

  Predictor predictor_;
  std::vector<SourceColumn> columns_;
  Rows background_;
  std::vector<double> background_scores_;
  // How many coalitions one game may score.
  size_t coalitions_ = 0;
};

}  // namespace kgp
