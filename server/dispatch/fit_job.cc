#include "server/dispatch/fit_job.h"

#include <algorithm>
#include <utility>

#include "common/program/wire.h"

namespace kgp {

FitJob::FitJob(std::vector<Program> programs, std::vector<CellShard> cells)
    : programs_(std::move(programs)), cells_(std::move(cells)) {
  for (const CellShard& cell : cells_) coefficients_.emplace_back(programs_.size() * cell.rows);
}

size_t FitJob::MatrixBytes() const {
  return SquareMatrixBytes(std::ranges::max(cells_, {}, &CellShard::rows).rows);
}

v1::Task FitJob::MakeTask(size_t index) const {
  v1::Task task;
  task.set_shard(cells_[index / programs_.size()].address);
  *task.mutable_fit()->mutable_program() = ProgramToProto(programs_[index % programs_.size()]);
  return task;
}

absl::Status FitJob::Accept(size_t index, const v1::TaskResult& result) {
  const size_t cell = index / programs_.size();
  const size_t rows = cells_[cell].rows;
  if (!AreFinite(result.fit().coefficients(), rows))
    return BadInput("it does not have a finite coefficient for each row");
  std::ranges::copy(result.fit().coefficients(),
                    &coefficients_[cell][index % programs_.size() * rows]);
  return absl::OkStatus();
}

}  // namespace kgp
