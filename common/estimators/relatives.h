#pragma once

#include <vector>

#include "common/estimators/estimator.h"

namespace kgp {

// Estimators that take the same kernels compete in one search: warped-ridge, robust-ridge and
// tweedie-ridge with ridge, and gp-classifier with svm.

// Whether the two may stand in one ensemble.
bool AreRelatives(const Estimator& first, const Estimator& second);

// Where such a search starts. For classes it goes by the Gaussian process, whose leave-one-out
// scores cost one fit.
std::vector<Program> SeedsWithRelatives(const Estimator& estimator, const Setting& setting,
                                        Random& random);

// The programs that give this one's kernel to each estimator that needs no other tuning, and that
// suits so many rows and classes. One task fits at most `exact_rows`.
std::vector<Program> WithRelatives(const Program& tuned, size_t rows, size_t classes,
                                   size_t exact_rows);

}  // namespace kgp
