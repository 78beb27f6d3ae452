#include "server/methods/context.h"

#include <algorithm>

#include "common/data/limits.h"
#include "common/data/shard.h"
#include "common/spec/spec.h"

namespace kgp {

bool Context::searches() const { return Searches(spec) && data.schema.target().deviation() != 0; }

size_t Context::shard_count() const {
  const size_t each = ShardRows(spec, data.training.features());
  return std::max<size_t>(1, (plan.measures.pool.size() + each - 1) / each);
}

void Context::EndSearch(v1::StopReason reason) {
  executor.progress().events.emplace_back().mutable_finishing()->set_stop_reason(reason);
  search_ended.Set();
}

RankedShard Context::PublishForFit(RowNumbers rows, std::shared_ptr<const Ranks> ranks) {
  const size_t count = rows.size();
  return {executor.Publish([this, rows = std::move(rows), ranks = std::move(ranks)] {
            return EncodeShard(ranks->Apply(problem->RowsAt(rows)));
          }),
          count};
}

const std::vector<std::string>& Context::PublishForTuning(const TuningSample& sample) {
  constexpr size_t kShardBytes = kMaxShardBytes / 8;
  std::vector<std::string>& addresses = samples_[&sample];
  if (!addresses.empty()) return addresses;
  const size_t each = RowsThatFit(kShardBytes, 2 * data.training.features());
  for (const Range& range : Blocks({0, sample.rows.size()}, each)) {
    addresses.push_back(executor.Publish([this, &sample, range] {
      const auto rows = std::span(sample.rows).subspan(range.begin, range.size());
      return EncodeShard(sample.ranks->Apply(Gather(data.training, rows)), range.begin);
    }));
  }
  return addresses;
}

Rows Context::PlainRows(const RowNumbers& rows) const {
  return plan.searched_ranks->AsNumbers(Gather(data.training, rows));
}

std::string Context::PublishPlain(RowNumbers rows) {
  return executor.Publish([this, rows = std::move(rows)] { return EncodeShard(PlainRows(rows)); });
}

const ShardList& Context::MeasurePool() {
  if (!pool_.addresses.empty()) return pool_;
  const MeasurePlan& measures = plan.measures;
  pool_.shard_rows = std::min(ShardRows(spec, data.training.features()), measures.pool.size());
  for (const Range& range : Blocks({0, measures.pool.size()}, pool_.shard_rows)) {
    pool_.addresses.push_back(executor.Publish([this, &measures, range] {
      const RowNumbers places = IndicesIn(range);
      Rows rows = PlainRows(Gather(measures.pool, places));
      if (!measures.tenths.empty()) rows.groups() = Gather(measures.tenths, places);
      return EncodeShard(rows, range.begin);
    }));
  }
  return pool_;
}

}  // namespace kgp
