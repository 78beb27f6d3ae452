#include "common/learn/smoother.h"

#include "common/learn/logistic_kernel.h"
#include "common/learn/tile_walk.h"

namespace kgp {

std::vector<WeightedSums> Smooth(Evaluator& evaluator, const Rows& queries,
                                 std::span<const uint32_t> query_rows, const Shard& shard) {
  std::vector<WeightedSums> sums(queries.count());
  ForEachStrip(evaluator, queries, {0, queries.count()}, shard.rows, [&](const Strip& strip) {
    if (!query_rows.empty() && query_rows[strip.query] >= shard.first_row) {
      const size_t own_row = query_rows[strip.query] - shard.first_row;
      LeaveOut(strip, {own_row, own_row + 1});
    }
    sums[strip.query].Merge(LogisticSums(strip.t, strip.targets, strip.weights));
  });
  return sums;
}

}  // namespace kgp
