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
#include "server/service/kernel_samples.h"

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

TuningSample PublishSample(const Rows& ranked, const std::vector<std::vector<uint32_t>>& blocks,
                           ShardStore& store) {
  TuningSample sample;
  std::vector<uint32_t> rows;
  for (const std::vector<uint32_t>& block : blocks) {
    rows.insert(rows.end(), block.begin(), block.end());
    sample.block_rows.push_back(static_cast<uint32_t>(block.size()));
  }
  sample.shard = Publish(Gather(ranked, rows), rows.size(), store).addresses.front();
  return sample;
}

// At most `limit` of the numbers, in their order.
std::vector<uint32_t> SomeOf(const std::vector<uint32_t>& numbers, size_t limit, Random random) {
  std::vector<uint32_t> some = SampleRows(numbers.size(), limit, random);
  for (uint32_t& place : some) place = numbers[place];
  return some;
}

void AssignPaperRoles(const v1::RunSpec& spec, RunData& data, ShardStore& store) {
  Random splitting(spec.seed(), Purpose::kValidationRows);
  const Split split = SplitRows(data.training.count(), spec.validation(), splitting);
  const Random scoring(spec.seed(), Purpose::kScoredRows);
  if (split.held_out.empty()) {
    data.scored.numbers = SomeOf(split.kept, kSampleRows, scoring);
    data.scored.rows = Gather(data.training, data.scored.numbers);
  } else {
    data.reduced = Gather(data.training, split.kept);
    data.scored.rows = Gather(data.training, SomeOf(split.held_out, kSampleRows, scoring));
    data.error_kind = v1::ERROR_KIND_VALIDATION;
  }
  data.shards = Publish(data.searched(), ShardRows(spec, data.training.features()), store);
}

// Only distinct rows take part, so a held-out row has no twin among the searched ones.
absl::Status AssignKernelSearchRoles(const v1::RunSpec& spec, const Rows& ranked, RunData& data,
                                     ShardStore& store) {
  const std::vector<uint32_t> firsts = DistinctRows(data.training);
  Random splitting(spec.seed(), Purpose::kValidationRows);
  const Split split = SplitRows(firsts.size(), spec.tuning().held_out(), splitting);
  if (split.kept.size() < kMinTrainingRows) {
    return BadInput(
        "too few rows: {} distinct ones to search on after some are held out, and kgp needs at "
        "least {}",
        split.kept.size(), kMinTrainingRows);
  }
  const Rows distinct = Gather(data.training, firsts);
  data.reduced = Gather(distinct, split.kept);
  data.shards = Publish(distinct, ShardRows(spec, distinct.features()), store);
  data.scored.numbers = SomeOf(split.held_out, kSampleRows, {spec.seed(), Purpose::kScoredRows});
  data.scored.rows = Gather(distinct, data.scored.numbers);
  data.error_kind = v1::ERROR_KIND_HELD_OUT;

  const Rows ranked_distinct = Gather(ranked, firsts);
  data.ranked_distinct = Publish(ranked_distinct, firsts.size(), store);
  Random tuning(spec.seed(), Purpose::kTuningRows);
  data.search_sample =
      PublishSample(ranked_distinct, {SomeOf(split.kept, spec.tuning().rows(), tuning)}, store);
  data.final_sample = PublishSample(ranked_distinct, FinalBlocks(ranked_distinct, tuning), store);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<RunData> PrepareRunData(const v1::RunSpec& spec, const v1::Dataset& dataset,
                                       ShardStore& store) {
  KGP_RETURN_IF_ERROR(CheckSchema(dataset.schema()));
  RunData data{.schema = dataset.schema(),
               .hash = ContentHash(fmt::to_string(fmt::join(dataset.shards(), "")))};
  KGP_ASSIGN_OR_RETURN(data.training, LoadRows(dataset, store));
  KGP_RETURN_IF_ERROR(CheckSpecFitsData(spec, data.training.count(), data.training.features()));
  if (UsesRidge(spec)) {
    const Rows ranked = Ranks(data.training).Append(data.training);
    data.ranked_training = Publish(ranked, ranked.count(), store);
    if (SearchesKernels(spec))
      KGP_RETURN_IF_ERROR(AssignKernelSearchRoles(spec, ranked, data, store));
  }
  if (!SearchesKernels(spec)) AssignPaperRoles(spec, data, store);

  const Rows& searched = data.searched();
  Random sampling(spec.seed(), Purpose::kBaselineRows);
  const Rows sample = Gather(searched, sampling.Sample(kSampleRows, searched.count()));
  data.baseline_sample = Publish(sample, sample.count(), store);
  return data;
}

}  // namespace kgp
