#include "common/estimators/local/local_fit.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "common/linalg/cholesky.h"

namespace kgp {

LocalFit::LocalFit(const Rows& queries, size_t query, const Rows& references,
                   std::span<const double> costs, std::optional<double> penalty)
    : reference_count_(references.count()), solution_{NAN} {
  Weigh(references, costs);
  if (used_.empty()) return;

  const size_t unknowns = 1 + (penalty ? references.features() : 0);
  design_.resize((unknowns + 1) * used_.size());
  for (size_t place = 0; place < used_.size(); ++place) {
    Column(0)[place] = roots_[place];
    for (size_t feature = 0; feature + 1 < unknowns; ++feature) {
      const double offset =
          double{references.column(feature)[used_[place]]} - queries.column(feature)[query];
      Column(feature + 1)[place] = roots_[place] * offset;
    }
    Column(unknowns)[place] = roots_[place] * references.targets()[used_[place]];
  }

  SymmetricMatrix normal =
      SymmetricMatrix::CrossProduct(std::span(design_).first(unknowns * used_.size()), unknowns);
  std::vector<double> right_side(unknowns);
  for (size_t column = 0; column < unknowns; ++column) {
    if (column > 0) normal.at(column, column) += penalty.value_or(0) + kLeastPenalty;
    right_side[column] = std::inner_product(Column(column).begin(), Column(column).end(),
                                            Column(unknowns).begin(), 0.0);
  }
  if (const std::optional<Cholesky> cholesky = Cholesky::Of(std::move(normal))) {
    solution_ = cholesky->Solve(right_side);
    std::vector<double> first(unknowns);
    first.front() = 1;
    influence_ = cholesky->Solve(first);
  }
}

// Weights are relative to the nearest row's, so they cannot all underflow.
void LocalFit::Weigh(const Rows& references, std::span<const double> costs) {
  const double least = std::ranges::min(costs);
  double total = 0;
  for (size_t row = 0; row < costs.size(); ++row) {
    if (costs[row] - least < kNegligibleCost) {
      used_.push_back(row);
      total += roots_.emplace_back(references.weight(row) * std::exp(least - costs[row]));
    }
  }
  for (double& weight : roots_) weight = std::sqrt(weight / total);
}

std::vector<double> LocalFit::SmootherWeights() const {
  std::vector<double> weights(reference_count_);
  for (size_t column = 0; column < influence_.size(); ++column) {
    for (size_t place = 0; place < used_.size(); ++place) {
      weights[used_[place]] +=
          roots_[place] * influence_[column] * design_[(column * used_.size()) + place];
    }
  }
  return weights;
}

// Raising a row's log weight moves the prediction by its leverage times its residual. The others'
// weights fall in step, since all sum to 1.
std::vector<double> LocalFit::ByCosts() const {
  const auto entry = [this](size_t place, size_t column) {
    return design_[(column * used_.size()) + place];
  };
  std::vector<double> contributions(used_.size());
  for (size_t place = 0; place < used_.size(); ++place) {
    double leverage = 0;
    double residual = entry(place, solution_.size());
    for (size_t column = 0; column < solution_.size(); ++column) {
      leverage += influence_[column] * entry(place, column);
      residual -= solution_[column] * entry(place, column);
    }
    contributions[place] = leverage * residual;
  }
  const double total = std::accumulate(contributions.begin(), contributions.end(), 0.0);
  std::vector<double> slopes(reference_count_);
  for (size_t place = 0; place < used_.size(); ++place) {
    slopes[used_[place]] = (roots_[place] * roots_[place] * total) - contributions[place];
  }
  return slopes;
}

double LocalFit::ByPenalty() const {
  return -std::inner_product(influence_.begin() + 1, influence_.end(), solution_.begin() + 1, 0.0);
}

}  // namespace kgp
