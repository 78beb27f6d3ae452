// Puts a run's rows in the store, in the forms in which tasks need them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "common/base/random.h"
#include "common/data/partition.h"
#include "common/data/ranks.h"
#include "common/data/sampling.h"
#include "server/dispatch/fit_job.h"
#include "server/dispatch/scoring_job.h"
#include "server/dispatch/tune_job.h"
#include "server/dispatch/validate_job.h"
#include "server/store/shard_store.h"

namespace kgp {

ShardList Publish(const Rows& rows, size_t shard_rows, ShardStore& store);

// Stores some of the training rows as one shard with ranks appended, for each job on predictor
// programs. Every list that it takes is of training rows' numbers, and the judged ones rise.
class RankedPublisher {
 public:
  RankedPublisher(const Rows& training, size_t exact_rows, ShardStore& store)
      : ranked_(Ranks(training).Append(training)), exact_rows_(exact_rows), store_(store) {}

  CellShard Shard(std::span<const uint32_t> rows) const;

  // Up to `whole` rows are one block. Of more, a random block shows the broad shape, and blocks of
  // near neighbours show the detail that it is too thin for.
  TuningSample Sample(const std::vector<uint32_t>& rows, size_t whole, Random& random) const;

  // Has each of the judged rows predicted from the pool's rows in its cell. With `is_in_pool`, the
  // judged rows are among those, and only the row itself is left out.
  std::vector<ExamPart> Exam(const std::vector<uint32_t>& judged, const std::vector<uint32_t>& pool,
                             bool is_in_pool) const;

 private:
  std::vector<uint32_t> NearestRows(const std::vector<uint32_t>& rows, size_t centre,
                                    size_t count) const;

  Rows ranked_;
  size_t exact_rows_;
  ShardStore& store_;
};

}  // namespace kgp
