#pragma once

#include <optional>
#include <span>
#include <vector>

#include "common/base/random.h"
#include "common/data/rows.h"
#include "common/expr/program.h"

namespace kgp {

struct LikelihoodValue {
  // The negative log likelihood, without its constant term.
  double loss = 0;
  // By each hyperparameter.
  std::vector<double> gradient;
};

// What an iterative likelihood found for a row, for its next evaluation to start from. It begins
// empty.
using RowHints = std::vector<double>;

// How probable a program makes some rows' targets. Tuning needs nothing else of an estimator.
struct Likelihood {
  // The hyperparameters stand in for the program's own. `hints` is empty, or has an entry for each
  // row. With hints it is one of a series, and trades some digits for speed.
  // Absent where there is no finite value.
  std::optional<LikelihoodValue> (*evaluate)(const Program& program,
                                             std::span<const double> hyperparameters,
                                             const Rows& rows, std::span<RowHints> hints);
  // The loss's expected curvature by each hyperparameter, from this many random probes. If it is
  // null, tuning neither scales its steps nor prunes.
  std::vector<double> (*curvatures)(const Program& program, const Rows& rows,
                                    size_t probes) = nullptr;
  // The hierarchical prior's standard deviation, for the logarithms of one form's ARD weights.
  double ard_deviation = 1.5;
  // How many matrices of all the rows it holds at once.
  size_t matrices = 2;
  // Of a hyperparameter that tuning leaves as it is.
  std::optional<size_t> fixed_place;
};

// Tuning moves a factor in this unit, so that a step changes it about as much as it does a scale.
// The prior draws factors toward zero, with variances that sum to this, however many they are.
inline constexpr double kFactorUnit = 0.25;
inline constexpr double kFactorsVariance = 8;

// For those probes. Each is 1 or -1.
inline std::vector<double> RandomSigns(size_t count, Random& random) {
  std::vector<double> signs(count);
  for (double& sign : signs) sign = random.Chance(0.5) ? 1 : -1;
  return signs;
}

}  // namespace kgp
