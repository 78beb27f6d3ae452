#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/data/shard.h"
#include "common/eval/evaluator.h"
#include "common/learn/weighted_sums.h"

namespace kgp {

// The Nadaraya-Watson sums of each query over a shard, under the evaluator's loaded measure and the
// logistic kernel. `query_rows` is empty, or gives each query's row number in the shard's dataset,
// and then no row predicts itself.
std::vector<WeightedSums> Smooth(Evaluator& evaluator, const Rows& queries,
                                 std::span<const uint32_t> query_rows, const Shard& shard);

}  // namespace kgp
