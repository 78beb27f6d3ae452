#include "server/service/run_data.h"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "common/base/hash.h"
#include "common/data/limits.h"
#include "common/data/ranks.h"
#include "common/data/sampling.h"
#include "common/data/schema.h"
#include "common/data/shard.h"
#include "common/spec/spec.h"

namespace kgp {
namespace {

absl::StatusOr<Rows> LoadRows(const v1::Dataset& dataset, const ShardStore& store) {
  std::vector<Shard> shards;
  size_t row_bytes = 0;
  for (const std::string& address : dataset.shards()) {
    KGP_ASSIGN_OR_RETURN(const auto bytes, store.Get(address));
    KGP_ASSIGN_OR_RETURN(Shard shard, DecodeShard(*bytes));
    row_bytes += shard.rows.count() * BytesPerRow(shard.rows.features());
    if (row_bytes > kMaxDatasetBytes) {
      return BadInput("the dataset is over the limit of {} MiB", kMaxDatasetBytes >> 20);
    }
    shards.push_back(std::move(shard));
  }
  KGP_ASSIGN_OR_RETURN(Rows rows, JoinShards(shards));
  if (std::cmp_not_equal(rows.features(), dataset.schema().features_size())) {
    return BadInput("the shards do not match the schema");
  }
  return rows;
}

ShardList Publish(const Rows& rows, size_t shard_rows, ShardStore& store) {
  ShardList list{.shard_rows = std::min(shard_rows, rows.count())};
  for (std::string& bytes : CutIntoShards(rows, shard_rows)) {
    list.addresses.push_back(store.Put(std::move(bytes)));
  }
  return list;
}

void AssignRoles(const v1::RunSpec& spec, RunData& data) {
  Random scoring(spec.seed(), Purpose::kScoredRows);
  if (spec.validation() == 0) {
    data.scored.numbers = SampleRows(data.training.count(), kSampleRows, scoring);
    data.scored.rows = Gather(data.training, data.scored.numbers);
    return;
  }
  Random splitting(spec.seed(), Purpose::kValidationRows);
  const Split split = SplitRows(data.training.count(), spec.validation(), splitting);
  data.reduced = Gather(data.training, split.kept);
  const Rows held_out = Gather(data.training, split.held_out);
  data.scored.rows = Gather(held_out, SampleRows(held_out.count(), kSampleRows, scoring));
}

}  // namespace

absl::StatusOr<RunData> PrepareRunData(const v1::RunSpec& spec, const v1::Dataset& dataset,
                                       ShardStore& store) {
  KGP_RETURN_IF_ERROR(CheckSchema(dataset.schema()));
  RunData data{.schema = dataset.schema(),
               .hash = ContentHash(fmt::to_string(fmt::join(dataset.shards(), "")))};
  KGP_ASSIGN_OR_RETURN(data.training, LoadRows(dataset, store));
  KGP_RETURN_IF_ERROR(CheckSpecFitsData(spec, data.training.count(), data.training.features()));
  AssignRoles(spec, data);

  const Rows& searched = data.searched();
  data.shards = Publish(searched, ShardRows(spec, searched.features()), store);
  Random sampling(spec.seed(), Purpose::kBaselineRows);
  const Rows sample = Gather(searched, sampling.Sample(kSampleRows, searched.count()));
  data.baseline_sample = Publish(sample, sample.count(), store);
  if (UsesRidge(spec)) {
    const Rows ranked = Ranks(data.training).Append(data.training);
    data.ranked_shard = Publish(ranked, ranked.count(), store).addresses.front();
  }
  return data;
}

}  // namespace kgp
