#pragma once

#include <string>
#include <vector>

#include "client/explain/math.h"
#include "common/model/predictor.h"

namespace kgp {

// A model's whole way to predict, in the table's names and units.
struct Equations {
  // In a sentence or two.
  std::string summary;
  // The first gives the target, and each other one defines a symbol.
  std::vector<Equation> lines;
  // What the notation means, as far as it is used.
  std::vector<std::string> key;
};

Equations EquationsOf(const Predictor& predictor, const v1::Schema& schema);

}  // namespace kgp
