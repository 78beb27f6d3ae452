#include "common/learn/smoother.h"

#include <algorithm>
#include <cmath>

#include "common/learn/smoothing_kernels.h"
#include "common/learn/tile_walk.h"
#include "common/program/head.h"

namespace kgp {
namespace {

std::vector<WeightedSums> DirectSums(Evaluator& evaluator, const Rows& queries) {
  std::vector<WeightedSums> sums;
  for (const float value : DirectValues(evaluator, queries)) {
    sums.push_back(std::isfinite(value) ? WeightedSums{0, 1, value} : WeightedSums{});
  }
  return sums;
}

// Most programs that are cut off at all show it within one vector of pairs.
bool IsCutOffAtOnce(Evaluator& evaluator, const Rows& queries, const Rows& references) {
  if (ForeseeCutOff(evaluator.program(), queries.features()) == CutOff::kNever) return false;
  evaluator.EvaluateTile(queries, {0, 1}, references, {0, std::min(kLanes, references.count())});
  return evaluator.has_cut_off();
}

}  // namespace

std::vector<WeightedSums> Smooth(Evaluator& evaluator, const Rows& queries,
                                 std::span<const uint32_t> query_rows, const Shard& shard,
                                 OnCutOff on_cut_off) {
  const Op kernel = HeadOf(evaluator.program());
  if (kernel == Op::kDirect) return DirectSums(evaluator, queries);
  std::vector<WeightedSums> sums(queries.count());
  const bool abandons = on_cut_off == OnCutOff::kAbandon;
  if (abandons && IsCutOffAtOnce(evaluator, queries, shard.rows)) return sums;

  const auto add_up = [&](const Strip& strip) {
    if (!query_rows.empty() && query_rows[strip.query] >= shard.first_row) {
      const size_t own_row = query_rows[strip.query] - shard.first_row;
      LeaveOut(strip, {own_row, own_row + 1});
    }
    sums[strip.query].Merge(SmoothingSums(kernel, strip.t, strip.targets, strip.weights));
  };
  ForEachStrip(evaluator, queries, {0, queries.count()}, shard.rows, add_up, abandons);
  return sums;
}

std::vector<float> DirectValues(Evaluator& evaluator, const Rows& rows) {
  std::vector<float> values(rows.count());
  for (const Range& tile : Blocks({0, rows.count()}, Evaluator::kTileReferences)) {
    evaluator.EvaluateTile(rows, {0, 1}, rows, tile);
    std::ranges::copy(evaluator.Result(0).first(tile.size()), &values[tile.begin]);
  }
  return values;
}

}  // namespace kgp
