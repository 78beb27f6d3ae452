#pragma once

#include "server/methods/conjugate_gradients.h"

namespace kgp {

// How near a large solve comes to the exact one, from the least up.
enum class Reach : uint8_t { kLowRank, kPartitions, kExact };

// Some of the rows that a part is about, and the query rows that they answer.
struct SolvedPartition {
  // Places among the part's rows, and among its query rows.
  std::vector<uint32_t> places;
  std::vector<uint32_t> queries;
  // Those rows, and then those queries.
  RankedShard shard;
};

// Solves one part of one member's fit across the workers, at each reach that it is asked for. A
// step that is cancelled leaves what earlier ones found.
class PartSolver {
 public:
  // Its stages are saved under the name. It may have no query rows.
  PartSolver(Context& run, std::string name, Program program,
             std::shared_ptr<const BlockedRows> rows, std::unique_ptr<LinearFit> fit,
             RankedShard queries);

  // Comes first, and may be repeated with other numbers until one of the others has begun.
  Async<> Approximate(size_t landmarks);
  Async<> Iterate(double tolerance, size_t most_iterations);
  Async<> SolvePartitions(std::shared_ptr<const std::vector<SolvedPartition>> partitions);

  // Nominal seconds. An approximation tells how many iterations to expect.
  double ApproximationSeconds(size_t landmarks) const;
  double IterationSeconds() const;
  double PartitionSeconds(size_t rows) const;
  double ExpectedIterations() const;

  size_t size() const { return kernel_.size(); }
  const LowRank& low_rank() const { return low_rank_; }
  // The variance that the landmarks leave, over the noise, as a mean over the rows.
  double Unexplained() const;
  // As in ConjugateGradients.
  double residual() const { return gradients_ ? gradients_->residual() : 1; }

  // The rest take a reach that it has attained, and follow `Settle`.
  void Settle(Reach reach);
  // Each query row's mean or score.
  Async<Numbers> Scores(Reach reach) const;
  // The training rows that have a coefficient, in rising order.
  RowNumbers RowsOf(Reach reach, size_t partition) const;
  // For a model that has those rows, among others.
  v1::Solution SolutionOn(const RowNumbers& rows, Reach reach, size_t partition) const;

 private:
  double UnexplainedAt(size_t row) const;
  RowNumbers DrawLandmarks(size_t count) const;
  Async<> ApproximateOnce(RowNumbers landmarks);
  Async<> Refine(size_t landmarks, size_t most_rounds);
  Async<Candidates> SolveSome(Range partitions) const;
  // For each row, whatever the reach.
  Numbers RowCoefficients(Reach reach) const;

  Context& run_;
  std::string name_;
  std::unique_ptr<LinearFit> fit_;
  KernelOperator kernel_;
  RankedShard queries_;

  LowRank low_rank_;
  LowRankPosterior posterior_;
  std::unique_ptr<ConjugateGradients> gradients_;
  std::shared_ptr<const std::vector<SolvedPartition>> partitions_;
  // For each of those: the landmarks' coefficients, its rows', and its queries' sums.
  std::vector<Numbers> by_partition_;
};

}  // namespace kgp
