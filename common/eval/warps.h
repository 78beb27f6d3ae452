// Warps, and their derivatives. They cost a step for each row and not for each pair, so they are
// plain loops.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "common/data/rows.h"
#include "common/program/constants.h"

namespace kgp {

// The warps of one program, on one feature of rows that have their ranks appended.
struct FeatureWarps {
  const IndexedTree& tree;
  std::span<const double> constants;
  const Rows& rows;
  size_t feature;

  // What the pairing at `node` compares, for each row.
  std::vector<double> Paired(size_t node) const;

  // The warp at `node`, for each row.
  std::vector<double> Values(size_t node) const;

  // Adds to `gradient` the derivative, by each constant, of the sum of adjoint times value.
  void AddGradient(size_t node, std::vector<double> adjoints, std::span<double> gradient) const;
};

}  // namespace kgp
