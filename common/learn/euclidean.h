// The baseline beside every result: Euclidean distance over a width, under the logistic kernel.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "common/data/rows.h"
#include "common/data/sampling.h"
#include "common/program/program.h"

namespace kgp {

// The paper's grid of 0.01, 0.02, ..., 20, thinned past 0.5 to steps of 2% to 4%. That is an eighth
// of the work.
std::vector<double> BaselineWidths();

Program EuclideanMeasure(double width);

// For each width, the fold's weighted sum of squared errors.
std::vector<double> FoldErrorsByWidth(const Rows& rows, const Fold& fold,
                                      std::span<const double> widths);

}  // namespace kgp
