#include "server/dispatch/machine_job.h"

#include <utility>

#include "common/program/wire.h"

namespace kgp {

MachineJob::MachineJob(Program program, CellShard shard, size_t classes, v1::Solver solver)
    : program_(std::move(program)),
      shard_(std::move(shard)),
      pairs_(PairsOf(classes)),
      solver_(std::move(solver)) {
  while (std::cmp_less(classifier_.machines_size(), pairs_.size())) classifier_.add_machines();
}

v1::Task MachineJob::MakeTask(size_t index) const {
  v1::Task task;
  task.set_shard(shard_.address);
  v1::MachineTask& machine = *task.mutable_machine();
  *machine.mutable_program() = ProgramToProto(program_);
  *machine.mutable_solver() = solver_;
  machine.set_first_class(pairs_[index].first);
  machine.set_second_class(pairs_[index].second);
  return task;
}

absl::Status MachineJob::Accept(size_t index, const v1::TaskResult& result) {
  if (!result.has_machine()) return BadInput("it answers another kind of task");
  KGP_RETURN_IF_ERROR(CheckMachine(result.machine(), shard_.rows));
  v1::Machine& machine = *classifier_.mutable_machines(static_cast<int>(index));
  machine = result.machine();
  machine.DiscardUnknownFields();
  return absl::OkStatus();
}

}  // namespace kgp
