// How far a model's predictions answer to each of the table's columns. The figures describe the
// model, not causes.
#pragma once

#include <vector>

#include "common/data/preprocessing.h"
#include "common/model/predictor.h"

namespace kgp {

struct Importance {
  SourceColumn column;
  // How far a prediction moves, on average and in the target's units, when this column alone takes
  // another row's value. For classes, how much probability goes to other classes.
  double change = 0;
  // Of all columns' changes.
  double share = 0;
};

// The greatest first. It probes a seeded sample of rows, through cross-fitted models if those are
// quick to make.
std::vector<Importance> ImportancesOf(const Predictor& predictor, const v1::Schema& schema);

}  // namespace kgp
