#pragma once

#include <optional>
#include <span>
#include <vector>

#include "server/search/population.h"

namespace kgp {

// A shape of kernel, with hyperparameters for each fold that owe nothing to that fold's rows.
struct Finalist {
  std::vector<Program> by_fold;
  // If it evolved: the fold on which it did, and its fitness there over the best founder's.
  std::optional<size_t> home_fold;
  double gain = 0;
};

// What a search for kernels leaves to choose from: the simple founders, up to `most_founders` of
// the fittest others, the fittest of all first, and then each island's best that gained. `first`
// and `last` are the islands' first and last generations, or are empty. Island i has fold i %
// `folds`.
std::vector<Finalist> FinalistsOf(const std::vector<Program>& founders,
                                  std::span<const Population> first,
                                  std::span<const Population> last, size_t folds,
                                  size_t most_founders);

}  // namespace kgp
