#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "common/learn/classifier.h"
#include "server/dispatch/fit_job.h"
#include "server/dispatch/job.h"

namespace kgp {

inline size_t CacheBytes(const v1::Solver& solver, size_t rows) {
  return std::min(size_t{solver.cache_mib()} << 20, rows * rows * sizeof(float));
}

// Solves an (svm C KERNEL) program. A task is one pair of classes.
class MachineJob : public Job {
 public:
  MachineJob(Program program, CellShard shard, size_t classes, v1::Solver solver);

  size_t task_count() const override { return pairs_.size(); }
  size_t shard_count() const override { return 1; }
  const std::string& ShardAt(size_t /*place*/) const override { return shard_.address; }
  size_t MatrixBytes() const override { return CacheBytes(solver_, shard_.rows); }
  v1::Task MakeTask(size_t index) const override;
  absl::Status Accept(size_t index, const v1::TaskResult& result) override;

  // The machines, once every result is in. Their rows are numbered within the shard.
  const v1::Classifier& classifier() const { return classifier_; }

 private:
  Program program_;
  CellShard shard_;
  std::vector<ClassPair> pairs_;
  v1::Solver solver_;
  v1::Classifier classifier_;
};

}  // namespace kgp
