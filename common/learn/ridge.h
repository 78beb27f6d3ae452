// Kernel ridge regression: solves (K + noise / weights) coefficients = targets, exactly. The
// program is (ridge NOISE KERNEL), and the rows have their ranks appended. Both calls fail if the
// system has no accurate solution.
#pragma once

#include <cstddef>
#include <vector>

#include "common/base/status.h"
#include "common/data/rows.h"
#include "common/program/program.h"

namespace kgp {

// The triangle of this many rows takes 0.9 GiB.
inline constexpr size_t kMaxExactRows = 15'000;

// The coefficients for KernelSums, one for each row.
absl::StatusOr<std::vector<double>> FitRidge(const Program& program, const Rows& rows);

// What a fit to all the other rows would predict for each row.
absl::StatusOr<std::vector<double>> LeftOutRidge(const Program& program, const Rows& rows);

}  // namespace kgp
