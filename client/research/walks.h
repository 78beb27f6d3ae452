// The paper's perturbation analysis: random walks of subtree mutations, from a model's program.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "common/base/status.h"
#include "common/data/limits.h"
#include "common/data/rows.h"
#include "common/expr/program.h"
#include "kgp/v1/spec.pb.h"

namespace kgp {

struct WalkSettings {
  uint32_t walks = 50;
  uint32_t steps = 15;
  uint32_t seed = 1;
  // The most training rows that score a program.
  uint32_t queries = kSampleRows;
  // Whose primitives the mutations use. Empty for the model's own or, failing that, the widest that
  // suits its program.
  std::string preset;
  // Zero means every core. It changes no result.
  size_t threads = 0;
};

struct WalkStep {
  Program program;
  // The mean of |p - y| / (|p| + |y|) over standardised targets y, where each p comes from the
  // other training rows. It is 1 for a program that the iteration monitor cuts off.
  double canberra = 0;
};

struct Landscape {
  std::string preset;
  size_t queries = 0;
  // Each starts with the model's own program.
  std::vector<std::vector<WalkStep>> walks;

  // Over the walks, for each step.
  std::vector<double> Means() const;
};

absl::StatusOr<Landscape> TakeWalks(const v1::RunSpec& own, const Program& start,
                                    const Rows& training, const WalkSettings& settings);

}  // namespace kgp
