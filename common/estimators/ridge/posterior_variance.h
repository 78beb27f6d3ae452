#pragma once

#include "common/estimators/fitted.h"

namespace kgp {

// With the query, they fill two tiles. All rows would cost each query their number squared.
inline constexpr size_t kPosteriorNeighbours = 31;
inline constexpr double kLeastVariance = 1e-12;
inline constexpr double kMostVariance = 1e200;

// A distance to 36 bits, by Veltkamp's splitting. Of rows that are equally far, the earlier is then
// the neighbour, in kgp and in its exports alike, however each has rounded its sums.
template <typename Number>
Number CoarseDistance(Number distance) {
  const Number large = distance * (0x1p17 + 1);
  return large - (large - distance);
}

// For each query, the variance that the Gaussian process of a (ridge NOISE KERNEL) program gives
// its target, knowing the reference rows nearest to it.
std::vector<double> PosteriorVariances(const Program& ridge, const Rows& queries,
                                       const Rows& references, const Wanted& wanted);

// Such a program with an RBF kernel, for an estimator that has no kernel of its own.
Program StandInRidge(size_t features, double error_variance);

}  // namespace kgp
