#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "common/data/sampling.h"
#include "common/learn/euclidean.h"
#include "server/dispatch/job.h"

namespace kgp {

// Tunes the width of Euclidean distance by cross-validation. A task is one fold.
class WidthJob : public Job {
 public:
  WidthJob(std::string shard, std::vector<Fold> folds,
           std::vector<double> widths = BaselineWidths(), Op kernel = Op::kLogistic);

  size_t task_count() const override { return errors_by_fold_.size(); }
  size_t shard_count() const override { return 1; }
  const std::string& ShardAt(size_t /*place*/) const override { return shard_; }
  v1::Task MakeTask(size_t index) const override;
  absl::Status Accept(size_t index, const v1::TaskResult& result) override;

  // The narrowest width with the least error, once every result is in.
  double BestWidth() const;

 private:
  std::string shard_;
  std::vector<Fold> folds_;
  std::vector<double> widths_;
  Op kernel_;
  std::vector<std::vector<double>> errors_by_fold_;
};

}  // namespace kgp
