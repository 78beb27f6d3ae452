#pragma once

#include <span>
#include <vector>

#include "common/model/explanation/importance.h"

namespace kgp {

struct Interaction {
  // The first is the more important.
  SourceColumn first;
  SourceColumn second;
  // When both take another row's cells: how far the score's change is from the sum of the changes
  // that each makes alone, on average. It is a fraction of the most important column's change.
  double strength = 0;
};

// Among the most important columns, and the strongest first. Faint ones are left out. For classes,
// the scores are log odds.
std::vector<Interaction> InteractionsOf(const Predictor& predictor,
                                        std::span<const Importance> importances);

}  // namespace kgp
