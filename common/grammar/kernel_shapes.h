// The shapes from which the default search starts, and those that it adds.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/random.h"
#include "common/program/program.h"

namespace kgp {

// Plain shapes for standardised rows, with constants that are yet to be tuned. The first is the one
// to use when there is no search.
std::vector<Program> SeedKernels(std::string_view predictor, size_t features, Random& random);

// A form to put around a subtree of this type and scope. It starts where it alters little.
struct Wrapping {
  Type type;
  size_t scope;
  // Its chance, against the others'.
  size_t odds;
  std::string_view text;
};

const Wrapping& DrawWrapping(Random& random);
bool HasDirection(const Wrapping& wrapping);

// What sizes a new part's first constants.
struct Setting {
  size_t features;
  // The share of the target's variance that programs do not explain yet.
  double unexplained = 1;
};

Program Wrapped(const Wrapping& wrapping, Subtree subtree, Setting setting, Random& random);

}  // namespace kgp
