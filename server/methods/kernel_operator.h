#pragma once

#include "common/kernel/gram.h"
#include "server/jobs/system_job.h"
#include "server/methods/context.h"

namespace kgp {

using Numbers = std::vector<double>;

// Training rows, published in blocks. Their number alone sets the blocks.
struct BlockedRows {
  BlockedRows(Context& run, RowNumbers own, std::shared_ptr<const Ranks> own_ranks);

  // In rising order.
  RowNumbers rows;
  std::shared_ptr<const Ranks> ranks;
  std::vector<Range> ranges;
  std::vector<std::string> addresses;
};

// Nyström's approximation of a system (nystrom.h).
struct LowRank {
  // Numbers of training rows, in rising order.
  RowNumbers landmarks;
  RankedShard shard;
  double jitter = 0;
  std::shared_ptr<const std::string> factor;
  // As Nystrom::Partners gives them.
  std::vector<uint32_t> partners;
  // For each row: the variance that the landmarks leave, and that plus its whole noise.
  Numbers residuals;
  Numbers variances;
  // What products with the rows' own matrix need.
  Digits digits = Digits::kDouble;
};

// Its posterior, for some targets.
struct LowRankPosterior {
  // For each landmark, and for each row.
  Numbers coefficients;
  Numbers means;
  Numbers variances;
};

// A program's kernel plus a level, on rows that no worker holds whole. Each operation is spread
// over the workers, and gives the same bits on any number of them. The run fails if the kernel
// overflows.
class KernelOperator {
 public:
  KernelOperator(Context& run, Program program, double level,
                 std::shared_ptr<const BlockedRows> rows);

  const Program& program() const { return program_; }
  const BlockedRows& rows() const { return *rows_; }
  size_t size() const { return rows_->rows.size(); }

  // The rows' own matrix times the numbers.
  Async<Numbers> Times(Numbers numbers, Digits digits) const;
  // For each query row, the sum of a number times the kernel over the rows, or over the landmarks.
  Async<Numbers> SumsAt(RankedShard queries, Numbers numbers) const;
  Async<Numbers> SumsAt(RankedShard queries, RankedShard landmarks, Numbers numbers) const;

  // Of the matrix plus these noises.
  Async<LowRank> Approximate(RowNumbers landmarks, Numbers noises) const;
  // `low_rank` must outlast it.
  Async<LowRankPosterior> Posterior(const LowRank& low_rank, Numbers targets,
                                    bool with_variances = false) const;

  // For other steps on this kernel.
  Async<> Do(std::vector<SystemJob::Step> steps, double jitter, size_t matrix_bytes, double seconds,
             SystemJob::Fill fill, SystemJob::Take take) const;

  // Nominal seconds: of one entry, of `Times`, and of `Approximate`.
  double pair_seconds() const { return pair_seconds_; }
  double ProductSeconds(Digits digits) const;
  double ApproximationSeconds(size_t landmarks) const;

 private:
  Async<Numbers> SumsOver(RankedShard queries, std::vector<std::string> addresses,
                          std::vector<Range> ranges, Numbers numbers) const;
  double RectangleSeconds(size_t columns, double flops_per_entry) const;

  Context& run_;
  Program program_;
  double level_;
  std::shared_ptr<const BlockedRows> rows_;
  double pair_seconds_;
};

}  // namespace kgp
