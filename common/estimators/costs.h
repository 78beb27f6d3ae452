#pragma once

#include "common/data/rows.h"
#include "common/expr/program.h"
#include "common/kernel/starting_values.h"

namespace kgp {

// Estimates of work, in seconds of a nominal core: one that has AVX2, at about 3 GHz. They follow
// from the program and the table's shape alone, so a plan that is made by them is the same on any
// workers. No program here is an ensemble.
class Costs {
 public:
  Costs(const Setting& setting, size_t classes);

  static double OfFlops(double flops);

  // The kernel, the distance or the measure between two rows.
  double Pair(const Program& program) const;
  // One likelihood and its gradient.
  double Likelihood(const Program& program, size_t rows) const;
  // In one task or, for classes, in one for each pair of them.
  double Fit(const Program& program, size_t rows) const;

 private:
  // It has no rows.
  Rows shape_;
  // The pairs' cubes, as a fraction of all the rows' cube.
  double of_cube_;
};

}  // namespace kgp
