// Kernel ridge regression: solves (K + noise I) coefficients = targets, exactly.
#pragma once

#include <cstddef>
#include <vector>

#include "common/base/status.h"
#include "common/data/rows.h"
#include "common/program/program.h"

namespace kgp {

// The matrix of this many rows takes 1.7 GiB.
inline constexpr size_t kMaxRidgeRows = 15'000;

struct RidgeFit {
  // For KernelSums, one for each row.
  std::vector<double> coefficients;
  // What a fit to all the other rows would predict for each row.
  std::vector<double> left_out;
};

// The program is (ridge NOISE KERNEL), and the rows have their ranks appended. Fails if the system
// has no accurate solution.
absl::StatusOr<RidgeFit> FitRidge(const Program& program, const Rows& rows);

}  // namespace kgp
