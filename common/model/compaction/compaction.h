// Makes a model that holds no training row (docs/sharing.md).
#pragma once

#include <cstddef>
#include <optional>

#include "common/model/compaction/trial.h"

namespace kgp {

inline constexpr size_t kUsualPrototypes = 2000;
inline constexpr size_t kMostPrototypes = 10'000;

struct Compaction {
  v1::Model model;
  // Absent for a plain formula, which loses nothing.
  std::optional<CompactionTrial> trial;
};

// The predictor is the model's own. The same arguments give the same bytes.
absl::StatusOr<Compaction> Compact(const v1::Model& model, const Predictor& predictor,
                                   size_t most_prototypes = kUsualPrototypes);

}  // namespace kgp
