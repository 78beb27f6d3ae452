#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "common/base/status.h"
#include "common/data/rows.h"
#include "kgp/v1/data.pb.h"
#include "kgp/v1/spec.pb.h"
#include "server/dispatch/scoring_job.h"
#include "server/store/shard_store.h"

namespace kgp {

// The most rows on which the baseline's width is tuned, and on which the final scores are taken.
inline constexpr size_t kSampleRows = 2000;

// A run's rows, in each of the roles that they play. The spec and the dataset fix all of it.
struct RunData {
  v1::Schema schema;
  std::string hash;
  Rows training;
  // The training rows that are not kept for validation. Absent if none are.
  std::optional<Rows> reduced;
  // The searched rows, cut as the spec says.
  ShardList shards;
  // One shard: a sample of the searched rows, shuffled.
  ShardList baseline_sample;
  // For ridge, one shard: all training rows, with their ranks appended.
  std::string ranked_shard;
  // What the finalists and the baseline are scored on.
  Queries scored;

  // The search's query rows and reference rows.
  const Rows& searched() const { return reduced ? *reduced : training; }
};

// Checks an uploaded dataset against a resolved spec, and stores the shards that workers will need.
absl::StatusOr<RunData> PrepareRunData(const v1::RunSpec& spec, const v1::Dataset& dataset,
                                       ShardStore& store);

}  // namespace kgp
