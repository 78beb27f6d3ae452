#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "common/data/rows.h"
#include "common/learn/likelihood.h"
#include "common/program/program.h"

// What tunes an (svm C KERNEL) program. An SVM's own error is a step function of the constants, so
// this takes its smooth relative: for each pair of classes, a Gaussian process of log odds whose
// covariance is a multiple of C times the kernel, under Laplace's approximation (Rasmussen and
// Williams, "Gaussian Processes for Machine Learning", sections 3.4 and 5.5.1).

namespace kgp {

// Summed over the pairs. Its left-out error, over the rows' weight, is the pairs' Brier score over
// that of their shares. Absent if the kernel overflows.
std::optional<Likelihood> ClassLikelihood(const Program& program, std::span<const double> constants,
                                          const Rows& rows);

// As Curvatures is for ridge.
std::vector<double> ClassCurvatures(const Program& program, const Rows& rows, size_t probes);

}  // namespace kgp
