#include "server/jobs/tune_job.h"

#include "common/estimators/registry.h"
#include "common/expr/wire.h"

namespace kgp {

size_t TuneJob::MatrixBytes() const {
  const Likelihood* likelihood = EstimatorOf(tuned_.front()).traits().likelihood;
  return likelihood == nullptr ? 0 : likelihood->matrices * SquareMatrixBytes(options_.block_rows);
}

v1::Task TuneJob::Instructions(size_t index) const {
  v1::Task task;
  v1::TuneTask& tune = *task.mutable_tune();
  *tune.mutable_program() = ProgramToProto(tuned_[index]);
  tune.set_block_rows(static_cast<uint32_t>(options_.block_rows));
  tune.set_evaluations(static_cast<uint32_t>(options_.evaluations));
  tune.set_complexity_penalty(options_.complexity_penalty);
  tune.set_screens(options_.screens);
  if (options_.bag > 0) tune.set_bag(options_.bag + static_cast<uint32_t>(index));
  return task;
}

absl::Status TuneJob::Accept(size_t index, const v1::TaskResult& result) {
  const v1::TuneResult& tune = result.tune();
  if (!result.has_tune()) return BadInput("it answers another kind of task");
  // Only the constants come back, so the shape cannot change.
  v1::Program message = ProgramToProto(tuned_[index]);
  *message.mutable_constants() = tune.constants();
  KGP_ASSIGN_OR_RETURN(tuned_[index], ProgramFromProto(message));
  return absl::OkStatus();
}

}  // namespace kgp
