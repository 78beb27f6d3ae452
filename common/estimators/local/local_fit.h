#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "common/data/rows.h"

namespace kgp {

// e^-36 is a double's rounding error.
inline constexpr double kNegligibleCost = 36;

// Keeps the slopes defined where the rows do not vary.
inline constexpr double kLeastPenalty = 1e-9;

// One query's weighted least-squares fit to the reference rows: a level and, given a penalty on
// their squares, a slope for each feature. The level is the prediction.
class LocalFit {
 public:
  // A reference row weighs its own weight times e^-cost, and the weights are scaled to sum to 1.
  // Both sets of rows have ranks.
  LocalFit(const Rows& queries, size_t query, const Rows& references, std::span<const double> costs,
           std::optional<double> penalty);

  // NaN if no row has any weight.
  double prediction() const { return solution_.front(); }

  // Of a finite prediction: the factor of each reference row's target in it. They sum to 1.
  std::vector<double> SmootherWeights() const;

  // The derivatives of a finite prediction: by each reference row's cost, and by the penalty.
  std::vector<double> ByCosts() const;
  double ByPenalty() const;

 private:
  void Weigh(const Rows& references, std::span<const double> costs);
  std::span<double> Column(size_t column) {
    return std::span(design_).subspan(column * used_.size(), used_.size());
  }

  size_t reference_count_;
  // The reference rows whose weight is not negligible, and the square roots of their weights.
  std::vector<size_t> used_;
  std::vector<double> roots_;
  // Columns of ones, offsets from the query, and targets. Each row is times its root.
  std::vector<double> design_;
  // The level, then the slopes.
  std::vector<double> solution_;
  // The first column of the inverse of the normal equations' matrix.
  std::vector<double> influence_;
};

}  // namespace kgp
