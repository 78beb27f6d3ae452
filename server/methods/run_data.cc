#include "server/methods/run_data.h"

#include <utility>

#include "common/base/hash.h"
#include "common/base/text.h"
#include "common/data/limits.h"
#include "common/data/schema.h"
#include "common/data/shard.h"

namespace kgp {

absl::StatusOr<RunData> LoadRunData(const v1::Dataset& dataset, const FetchShard& fetch) {
  KGP_RETURN_IF_ERROR(CheckSchema(dataset.schema()));
  RunData data{.schema = dataset.schema()};
  if (std::cmp_greater(dataset.shards_size(), kMaxShards)) {
    return BadInput("the dataset is over the limit of {}", Counted(kMaxShards, "shard"));
  }
  std::vector<Shard> shards;
  size_t row_bytes = 0;
  std::string addresses;
  for (const std::string& address : dataset.shards()) {
    KGP_ASSIGN_OR_RETURN(const std::string bytes, fetch(address));
    KGP_ASSIGN_OR_RETURN(Shard shard, DecodeShard(bytes));
    if (shard.rows.has_ranks()) return BadInput("an uploaded shard has ranks");
    row_bytes += shard.rows.count() * BytesPerRow(shard.rows.features());
    if (row_bytes > kMaxDatasetBytes) {
      return BadInput("the dataset is over the limit of {} MiB", kMaxDatasetBytes >> 20);
    }
    const bool has_origins = shard.origins.ByteSizeLong() > 0;
    // A file gives the same hash whichever lines its rows are on.
    addresses += has_origins ? ContentHash(EncodeShard(shard.rows, shard.first_row)) : address;
    data.origins.MergeFrom(std::exchange(shard.origins, {}));
    if (std::cmp_greater(data.origins.ids_size(), kMaxRowsWithOrigins))
      return BadInput("the ids are over the limit of {}", Counted(kMaxRowsWithOrigins, "row"));
    shards.push_back(std::move(shard));
  }
  KGP_ASSIGN_OR_RETURN(data.training, JoinShards(shards));
  if (std::cmp_not_equal(data.training.features(), dataset.schema().features_size())) {
    return BadInput("the shards do not match the schema");
  }
  data.hash = ContentHash(addresses);
  data.origins.clear_file_starts();
  data.origins.DiscardUnknownFields();
  KGP_RETURN_IF_ERROR(CheckOrigins(data.origins, data.training.count()));
  return data;
}

}  // namespace kgp
