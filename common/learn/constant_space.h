#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "common/data/rows.h"
#include "common/program/program.h"

namespace kgp {

// The coordinates in which tuning moves a program's constants, and weak Gaussian priors on them.
//
// A position is a scale's logarithm, a share's logit or a multiple of a factor, so no step can
// leave a domain. A zero in a per-feature constant has no position, and stays zero.
class ConstantSpace {
 public:
  struct Axis {
    // In the list of FlattenConstants.
    size_t place;
    Type domain;
    double prior_precision;
  };

  explicit ConstantSpace(const Program& program);

  const std::vector<Axis>& axes() const { return axes_; }

  // The positions of the program's own constants.
  std::vector<double> Start() const;
  std::vector<double> ConstantsAt(std::span<const double> positions) const;

  // The derivative of an axis's constant by its position.
  double SlopeAt(size_t axis, double position) const;

  // Adds the priors' slopes, and returns their penalty.
  double AddPriors(std::span<const double> positions, std::span<double> slopes) const;

 private:
  std::vector<double> constants_;
  std::vector<Axis> axes_;
  // The axes of each node.
  std::vector<Range> groups_;
};

// The prior's deviation for each entry of a per-feature factor that has this many.
double TypicalFactor(size_t count);

}  // namespace kgp
