#include "server/service/publishing.h"

#include <algorithm>
#include <string>
#include <utility>

#include "common/data/limits.h"
#include "common/data/shard.h"

namespace kgp {
namespace {

constexpr size_t kNeighbourBlocks = 8;

}  // namespace

ShardList Publish(const Rows& rows, size_t shard_rows, ShardStore& store) {
  ShardList list{.shard_rows = std::min(shard_rows, rows.count())};
  for (std::string& bytes : CutIntoShards(rows, shard_rows))
    list.addresses.push_back(store.Put(std::move(bytes)));
  return list;
}

CellShard RankedPublisher::Shard(std::span<const uint32_t> rows) const {
  return {Publish(Gather(ranked_, rows), rows.size(), store_).addresses.front(), rows.size()};
}

TuningSample RankedPublisher::Sample(const std::vector<uint32_t>& rows, size_t whole,
                                     Random& random) const {
  if (rows.size() <= whole) return {Shard(rows).address, {static_cast<uint32_t>(rows.size())}};

  std::vector<uint32_t> sample = Gather(rows, SampleRows(rows.size(), whole * 2 / 3, random));
  std::vector<uint32_t> block_rows = {static_cast<uint32_t>(sample.size())};
  // The blocks together hold no more rows than the table, so none counts many times over.
  const size_t neighbours = whole * 5 / 12;
  const size_t room =
      std::min(rows.size(), RowsThatFit(kMaxShardBytes, ranked_.features())) - sample.size();
  for (const uint32_t centre :
       random.Sample(std::min(kNeighbourBlocks, room / neighbours), rows.size())) {
    const std::vector<uint32_t> block = NearestRows(rows, rows[centre], neighbours);
    sample.insert(sample.end(), block.begin(), block.end());
    block_rows.push_back(static_cast<uint32_t>(neighbours));
  }
  return {Shard(sample).address, block_rows};
}

// By Euclidean distance between ranks.
std::vector<uint32_t> RankedPublisher::NearestRows(const std::vector<uint32_t>& rows, size_t centre,
                                                   size_t count) const {
  std::vector<std::pair<float, uint32_t>> distances;
  distances.reserve(rows.size());
  for (const uint32_t row : rows) distances.emplace_back(0, row);
  for (size_t feature = FeaturesOfRanked(ranked_); feature < ranked_.features(); ++feature) {
    const std::span<const float> ranks = ranked_.column(feature);
    for (auto& [distance, row] : distances)
      distance += (ranks[row] - ranks[centre]) * (ranks[row] - ranks[centre]);
  }
  std::ranges::sort(distances);
  std::vector<uint32_t> nearest(count);
  for (size_t place = 0; place < count; ++place) nearest[place] = distances[place].second;
  return nearest;
}

std::vector<ExamPart> RankedPublisher::Exam(const std::vector<uint32_t>& judged,
                                            const std::vector<uint32_t>& pool,
                                            bool is_in_pool) const {
  const Partition partition = MakePartition(WithoutRanks(Gather(ranked_, pool)), exact_rows_);
  const std::vector<std::vector<uint32_t>> routed = Route(partition.cuts, Gather(ranked_, judged));
  std::vector<ExamPart> parts;
  for (size_t cell = 0; cell < routed.size(); ++cell) {
    if (routed[cell].empty()) continue;
    const std::vector<uint32_t> queries = Gather(judged, routed[cell]);
    std::vector<uint32_t> rows = Gather(pool, partition.cells[cell]);
    std::erase_if(rows, [&](uint32_t row) { return std::ranges::binary_search(queries, row); });
    rows.insert(rows.end(), queries.begin(), queries.end());
    ExamPart& part = parts.emplace_back(ExamPart{.shard = Shard(rows), .judged = routed[cell]});
    if (!is_in_pool) part.folds = {{{rows.size() - queries.size(), rows.size()}}};
  }
  return parts;
}

}  // namespace kgp
