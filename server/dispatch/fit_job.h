#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "common/program/program.h"
#include "server/dispatch/job.h"

namespace kgp {

// A shard of rows with their ranks appended.
struct CellShard {
  std::string address;
  size_t rows = 0;
};

// Solves ridge programs. A task is one program on one cell.
class FitJob : public Job {
 public:
  FitJob(std::vector<Program> programs, std::vector<CellShard> cells);

  size_t task_count() const override { return programs_.size() * cells_.size(); }
  size_t shard_count() const override { return cells_.size(); }
  const std::string& ShardAt(size_t place) const override { return cells_[place].address; }
  size_t MatrixBytes() const override;
  v1::Task MakeTask(size_t index) const override;
  absl::Status Accept(size_t index, const v1::TaskResult& result) override;

  // By cell, and within that program after program, once every result is in.
  const std::vector<std::vector<double>>& coefficients() const { return coefficients_; }

 private:
  std::vector<Program> programs_;
  std::vector<CellShard> cells_;
  std::vector<std::vector<double>> coefficients_;
};

}  // namespace kgp
