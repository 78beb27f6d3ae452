#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "common/data/rows.h"
#include "common/estimators/likelihood.h"
#include "common/expr/program.h"

namespace kgp {

// The coordinates in which tuning moves a program's hyperparameters, and weak Gaussian priors on
// them.
//
// A position is a scale's logarithm, a share's logit or a multiple of a factor, so no step can
// leave a domain. A zero in a per-feature constant has no position, and stays zero.
class HyperparameterSpace {
 public:
  struct Axis {
    // In the list of HyperparametersOf.
    size_t place;
    Type domain;
    double prior_precision;
  };

  HyperparameterSpace(const Program& program, const Likelihood& likelihood);

  const std::vector<Axis>& axes() const { return axes_; }

  // The positions of the program's own hyperparameters.
  std::vector<double> Start() const;
  std::vector<double> HyperparametersAt(std::span<const double> positions) const;

  // The derivative of an axis's constant by its position.
  double SlopeAt(size_t axis, double position) const;

  // Adds the priors' slopes, and returns their penalty.
  double AddPriors(std::span<const double> positions, std::span<double> slopes) const;

 private:
  std::vector<double> hyperparameters_;
  std::vector<Axis> axes_;
  // The axes of each node.
  std::vector<Range> groups_;
};

}  // namespace kgp
