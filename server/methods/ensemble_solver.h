#pragma once

#include <list>

#include "common/expr/ensemble.h"
#include "server/methods/part_solver.h"

namespace kgp {

// Solves every part of every member of a program on the kept rows of a split, and predicts any that
// it holds out. The program has a linear fit. For classes it is no ensemble.
class EnsembleSolver {
 public:
  EnsembleSolver(Context& run, const std::string& name, const Program& program, Split split,
                 std::shared_ptr<const Ranks> ranks);

  // Member after member.
  const std::list<PartSolver>& parts() const { return parts_; }
  const RowNumbers& held_out() const { return split_.held_out; }

  // As in PartSolver. Smaller parts get fewer landmarks.
  Async<> Approximate(size_t landmarks);
  double ApproximationSeconds(size_t landmarks) const;
  Async<> Iterate(double tolerance);
  double ExpectedIterationSeconds() const;
  // For numbers alone. Each has at most this many rows of its own.
  Async<> SolvePartitions(size_t most_rows);
  double PartitionSeconds(size_t most_rows) const;

  // The rest take a reach that all parts have attained.

  // For each member: held-out row after row, each part's score.
  Async<std::vector<Numbers>> Scores(Reach reach);
  // The parts of a model that hold its solution. A classifier lacks its calibrations.
  v1::Model StoredFit(Reach reach);

 private:
  size_t LandmarksOf(const PartSolver& part, size_t landmarks) const;

  Context& run_;
  Split split_;
  std::shared_ptr<const Ranks> ranks_;
  size_t part_count_;
  std::list<PartSolver> parts_;
  // By the parts' numbers: false for a pair of classes of which no row is kept, which has no
  // solver.
  std::vector<bool> has_rows_;
  Partitioning partitioning_;
};

}  // namespace kgp
