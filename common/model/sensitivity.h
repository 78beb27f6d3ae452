// How a model's predictions answer to each of the table's columns. Both kinds of figure come from a
// seeded sample of the training rows, and describe the model, not causes.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "common/model/predictor.h"

namespace kgp {

// A column of the table, and the features that were made of it.
struct SourceColumn {
  std::string name;
  std::vector<int> features;
};

// In the table's order.
std::vector<SourceColumn> SourceColumns(const v1::Schema& schema);

struct Importance {
  SourceColumn column;
  // How far a prediction moves, on average and in the target's units, when this column alone takes
  // another row's value.
  double change = 0;
  // Of all columns' changes.
  double share = 0;
};

// The greatest first.
std::vector<Importance> ImportancesOf(const Predictor& predictor, const v1::Schema& schema);

// The mean prediction if all rows had one value in a column: its partial dependence.
struct EffectPoint {
  // In the column's own units. For a category, zero.
  double value = 0;
  std::string label;
  double prediction = 0;
};

// For quantiles of a number, in rising order, or for a category's commonest labels.
std::vector<EffectPoint> EffectOf(const Predictor& predictor, const v1::Schema& schema,
                                  const SourceColumn& column);

}  // namespace kgp
