#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <hwy/aligned_allocator.h>

#include "common/data/rows.h"
#include "common/eval/lowering.h"
#include "common/eval/step_kernels.h"

namespace kgp {

// Computes a measure's t for one tile of query rows by reference rows at a time.
//
// Lanes run across reference rows. A step that needs only one of the two rows runs once for that
// row, and only the remaining steps run for each pair. A pair's t never depends on its tile.
//
// Not thread-safe. Reusing one for many programs saves allocations.
class Evaluator {
 public:
  // Sized so that a tile's accumulators and temporaries stay near a 32 KiB L1 cache.
  static constexpr size_t kTileQueries = 20;
  static constexpr size_t kTileReferences = 256;

  // Takes a measure. Its per-feature constants must suit the rows.
  void Load(const Program& program);

  // The ranges must fit in a tile, and the two sets of rows must have the same features.
  void EvaluateTile(const Rows& queries, Range query_range, const Rows& references,
                    Range reference_range);

  // The t of the last tile's reference rows for its n-th query, aligned, and then padded to whole
  // vectors with infinities. The caller may overwrite them.
  std::span<float> Result(size_t query);

 private:
  // Where a value lies in the scratch space.
  struct Place {
    size_t offset = 0;
    // From one query's part to the next's.
    size_t query_stride = 0;
  };

  struct BoundStep {
    StepKernel kernel;
    Place result;
    Place u;
    Place v;
  };

  struct Steps {
    std::vector<BoundStep> per_query;
    std::vector<BoundStep> per_reference;
    std::vector<BoundStep> per_pair;
  };

  Place Allocate(const Plan::Value& value);
  Steps Bind(const std::vector<Plan::Step>& steps);
  void Run(const Steps& steps);
  void RunStep(const BoundStep& step, size_t query, size_t lanes);
  float* At(const Place& place, size_t query = 0) {
    return scratch_.get() + place.offset + (query * place.query_stride);
  }

  Plan plan_;
  // One for each of the plan's values.
  std::vector<Place> places_;
  std::vector<Steps> loops_;
  Steps tail_;

  hwy::AlignedFreeUniquePtr<float[]> scratch_;  // NOLINT(modernize-avoid-c-arrays)
  size_t scratch_capacity_ = 0;
  size_t scratch_used_ = 0;

  size_t tile_queries_ = 0;
  size_t tile_references_ = 0;
};

}  // namespace kgp
