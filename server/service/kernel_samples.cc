#include "server/service/kernel_samples.h"

#include <algorithm>
#include <utility>

#include <absl/container/flat_hash_set.h>

#include "common/data/ranks.h"
#include "common/data/sampling.h"

namespace kgp {
namespace {

constexpr size_t kWholeRows = 1600;
constexpr size_t kRandomRows = 800;
constexpr size_t kNeighbourBlocks = 8;
constexpr size_t kNeighbours = 500;

// By Euclidean distance between ranks.
std::vector<uint32_t> NearestRows(const Rows& ranked, size_t centre) {
  std::vector<std::pair<float, uint32_t>> distances(ranked.count());
  for (uint32_t row = 0; row < distances.size(); ++row) distances[row].second = row;
  for (size_t feature = FeaturesOfRanked(ranked); feature < ranked.features(); ++feature) {
    const std::span<const float> ranks = ranked.column(feature);
    for (auto& [distance, row] : distances) {
      distance += (ranks[row] - ranks[centre]) * (ranks[row] - ranks[centre]);
    }
  }
  std::ranges::sort(distances);
  std::vector<uint32_t> nearest(kNeighbours);
  for (size_t place = 0; place < kNeighbours; ++place) nearest[place] = distances[place].second;
  return nearest;
}

}  // namespace

std::vector<uint32_t> DistinctRows(const Rows& rows) {
  absl::flat_hash_set<std::vector<double>> seen;
  std::vector<uint32_t> distinct;
  for (uint32_t row = 0; row < rows.count(); ++row) {
    std::vector<double> values = {rows.targets()[row]};
    for (size_t feature = 0; feature < rows.features(); ++feature)
      values.push_back(rows.column(feature)[row]);
    if (seen.insert(std::move(values)).second) distinct.push_back(row);
  }
  return distinct;
}

std::vector<std::vector<uint32_t>> FinalBlocks(const Rows& ranked, Random& random) {
  if (ranked.count() <= kWholeRows) return {SampleRows(ranked.count(), kWholeRows, random)};
  std::vector<std::vector<uint32_t>> blocks = {SampleRows(ranked.count(), kRandomRows, random)};
  // The blocks together hold no more rows than the table, so none counts many times over.
  const size_t count = std::min(kNeighbourBlocks, (ranked.count() - kRandomRows) / kNeighbours);
  for (const uint32_t centre : random.Sample(count, ranked.count())) {
    blocks.push_back(NearestRows(ranked, centre));
  }
  return blocks;
}

}  // namespace kgp
