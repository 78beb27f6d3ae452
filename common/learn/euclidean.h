// The baseline beside every result: Euclidean distance over a width, under the logistic kernel.
#pragma once

#include <cstddef>
#include <vector>

#include "common/data/rows.h"
#include "common/program/program.h"

namespace kgp {

// The paper's grid: 0.01, 0.02, ..., 20.
inline constexpr size_t kWidthCount = 2000;
constexpr double WidthAt(size_t index) { return static_cast<double>(index + 1) / 100; }

Program EuclideanMeasure(double width);

// For each width of the grid, the sum of squared errors when the fold's rows are predicted from the
// other rows.
std::vector<double> FoldErrorsByWidth(const Rows& rows, Range fold);

}  // namespace kgp
