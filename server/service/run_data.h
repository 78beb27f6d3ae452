#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "common/base/status.h"
#include "common/data/rows.h"
#include "kgp/v1/data.pb.h"
#include "kgp/v1/model.pb.h"
#include "kgp/v1/spec.pb.h"
#include "server/dispatch/scoring_job.h"
#include "server/dispatch/tune_job.h"
#include "server/store/shard_store.h"

namespace kgp {

// The most rows on which the baseline's width is tuned, and on which the final scores are taken.
inline constexpr size_t kSampleRows = 2000;

// A run's rows, in each of the roles that they play. The spec and the dataset fix all of it.
struct RunData {
  v1::Schema schema;
  std::string hash;
  Rows training;
  // The training rows that the search may see. Absent if it may see all.
  std::optional<Rows> reduced;
  // The reference rows of measures, cut as the spec says.
  ShardList shards;
  // One shard: a sample of the searched rows, shuffled.
  ShardList baseline_sample;
  // What the finalists and the baseline are scored on.
  Queries scored;
  v1::ErrorKind error_kind = v1::ERROR_KIND_TRAINING;

  // For ridge, each as one shard with ranks appended: all training rows, and the distinct ones.
  ShardList ranked_training;
  ShardList ranked_distinct;
  // For a search for kernels: the rows that it tunes on, and those for the last tuning.
  TuningSample search_sample;
  TuningSample final_sample;

  // The search's query rows and reference rows.
  const Rows& searched() const { return reduced ? *reduced : training; }
};

// Checks an uploaded dataset against a resolved spec, and stores the shards that workers will need.
absl::StatusOr<RunData> PrepareRunData(const v1::RunSpec& spec, const v1::Dataset& dataset,
                                       ShardStore& store);

}  // namespace kgp
