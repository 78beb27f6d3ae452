#include "server/methods/in_process.h"

#include <map>

#include "common/tasks/execution.h"

namespace kgp {
namespace {

absl::Status DoTasks(Job& job, const BlobStore& blobs) {
  const size_t each = job.task_count() / job.group_count();
  for (size_t group = 0; group < job.group_count(); ++group) {
    TaskInputs inputs;
    for (const std::string& address : job.InputsOf(group)) {
      KGP_ASSIGN_OR_RETURN(Shard shard, DecodeTaskInput(*blobs.Find(address)));
      inputs.push_back(std::make_shared<const Shard>(std::move(shard)));
    }
    for (size_t index = group * each; index < (group + 1) * each; ++index) {
      const v1::TaskResult result = Execute(job.MakeTask(index), inputs);
      if (result.has_error()) return absl::InternalError(result.error());
      KGP_RETURN_IF_ERROR(At("a task's result is invalid", job.Accept(index, result)));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::string> RunInProcess(Training& training,
                                         const std::function<void(Progress&)>& on_progress) {
  // By id, and so the oldest first.
  std::map<uint64_t, std::function<absl::Status()>> waiting;
  Replies replies;
  while (true) {
    Requests requests = training.Step(replies);
    if (on_progress) on_progress(requests.progress);
    for (const v1::RunEvent& event : requests.progress.events) {
      if (event.has_failure()) return absl::InternalError(event.failure().cause());
    }
    if (requests.progress.model) return *requests.progress.model;

    for (const Requests::Mapping& mapping : requests.jobs)
      waiting[mapping.id] = [&training, job = mapping.job] {
        return DoTasks(*job, training.blobs());
      };
    for (const Requests::Computation& computation : requests.computations) {
      waiting[computation.id] = [work = computation.work] {
        work();
        return absl::OkStatus();
      };
    }
    for (const uint64_t id : requests.withdrawn) waiting.erase(id);

    const auto next = waiting.extract(waiting.begin());
    KGP_RETURN_IF_ERROR(next.mapped()());
    replies.done = {next.key()};
  }
}

}  // namespace kgp
