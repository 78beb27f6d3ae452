#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "common/program/program.h"
#include "server/dispatch/job.h"
#include "server/dispatch/scoring_job.h"

namespace kgp {

// Solves a ridge program, in one task.
class FitJob : public Job {
 public:
  // The shard holds `rows` rows, with their ranks appended.
  FitJob(const Program& program, const std::string& shard, size_t rows);

  size_t task_count() const override { return 1; }
  v1::Task MakeTask(size_t /*index*/) const override { return task_; }
  absl::Status Accept(size_t index, const v1::TaskResult& result) override;

  std::vector<double> coefficients() const;

  // Of some of the shard's rows, each predicted from all the others.
  Loss LeftOutLoss(const Queries& queries) const;

 private:
  v1::Task task_;
  size_t rows_;
  v1::FitResult result_;
};

}  // namespace kgp
