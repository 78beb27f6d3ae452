#include "server/dispatch/validate_job.h"

#include <algorithm>
#include <utility>

#include "common/program/wire.h"

namespace kgp {

ValidateJob::ValidateJob(std::vector<Program> programs, std::vector<ExamPart> parts)
    : programs_(std::move(programs)), parts_(std::move(parts)) {
  size_t judged = 0;
  for (const ExamPart& part : parts_) judged += part.judged.size();
  predictions_.assign(programs_.size(), std::vector<double>(judged));
}

size_t ValidateJob::MatrixBytes() const {
  if (std::ranges::none_of(programs_, IsRidge)) return 0;
  size_t rows = 0;
  for (const ExamPart& part : parts_) rows = std::max(rows, part.shard.rows);
  return SquareMatrixBytes(rows);
}

v1::Task ValidateJob::MakeTask(size_t index) const {
  const ExamPart& part = parts_[index / programs_.size()];
  v1::Task task;
  task.set_shard(part.shard.address);
  v1::ValidateTask& validate = *task.mutable_validate();
  *validate.mutable_program() = ProgramToProto(programs_[index % programs_.size()]);
  for (const Fold& fold : part.folds) *validate.add_folds() = FoldToProto(fold);
  return task;
}

absl::Status ValidateJob::Accept(size_t index, const v1::TaskResult& result) {
  const ExamPart& part = parts_[index / programs_.size()];
  size_t count = part.folds.empty() ? part.shard.rows : 0;
  for (const Fold& fold : part.folds) count += fold.rows.size();
  if (!AreFinite(result.validate().predictions(), count))
    return BadInput("it does not have a finite prediction for each row");
  auto next = static_cast<int>(count - part.judged.size());
  for (const uint32_t row : part.judged)
    predictions_[index % programs_.size()][row] = result.validate().predictions(next++);
  return absl::OkStatus();
}

}  // namespace kgp
