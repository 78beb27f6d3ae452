// How a search picks its result.
#pragma once

#include <vector>

#include "common/selection/problem.h"

namespace kgp {

struct FrontPoint {
  Program program;
  double nmse = 0;
};

// The points that no smaller one beats, from the smallest up.
std::vector<FrontPoint> FrontOf(std::vector<FrontPoint> points);

std::vector<Op> ShapeOf(const Program& program);

// Chooses among candidates by their predictions for some validation rows. Each candidate has them,
// and there is at least one.
class Selector {
 public:
  // The problem must outlive this.
  Selector(const Problem& problem, const RowNumbers& rows)
      : problem_(problem), rows_(problem.RowsAt(rows)) {}

  // The first of those with the least error.
  const Candidate& Best(const Candidates& candidates) const;

  std::vector<FrontPoint> Front(const Candidates& candidates) const;

  // The negative log likelihood of the rows, in which a few wild ones count for less.
  double Fitness(const Candidate& candidate) const;
  double RelativeError(const Candidate& candidate) const {
    return problem_.RelativeError(candidate.predictions, rows_);
  }

  // Each candidate's weight in the best ensemble of up to `most_members`. But a constant or an
  // additive model that does as well has it all.
  std::vector<double> Weights(const Candidates& candidates, size_t most_members) const;

 private:
  const Problem& problem_;
  Rows rows_;
};

// How many members each candidate gives to an ensemble with these weights. Places that are left go
// to the heaviest of those with many hyperparameters, whose copies are then tuned on different
// rows.
std::vector<size_t> CopiesOf(const Candidates& candidates, const std::vector<double>& weights,
                             size_t places);

}  // namespace kgp
