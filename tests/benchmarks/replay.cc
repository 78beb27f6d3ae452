// Does a run's tasks once, and replays their CPU times on any number of simulated workers.
#include <ctime>
#include <map>

#include <CLI/CLI.hpp>

#include "common/base/command_line.h"
#include "common/base/exit_status.h"
#include "common/base/hash.h"
#include "common/linalg/blas.h"
#include "common/model/model_file.h"
#include "common/spec/spec.h"
#include "common/spec/spec_json.h"
#include "common/tasks/execution.h"
#include "server/service/run.h"

namespace kgp {
namespace {

// For a task's way to a worker and back.
constexpr double kLatency = 0.0005;

double CpuSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

struct TimedResult {
  v1::TaskResult result;
  double seconds = 0;
};

// Each task is done once, whichever replay first needs it.
class Recorder {
 public:
  TimedResult ResultOf(v1::Task task, const BlobStore& blobs) {
    const uint64_t id = task.id();
    task.clear_id();
    const auto [known, is_new] = results_.try_emplace(ContentHash(task.SerializeAsString()));
    if (is_new) {
      TaskInputs inputs;
      for (const std::string& address : task.inputs()) {
        auto& shard = shards_[address];
        if (!shard) shard = std::make_shared<const Shard>(*DecodeTaskInput(*blobs.Find(address)));
        inputs.push_back(shard);
      }
      const double start = CpuSeconds();
      known->second.result = Execute(task, inputs);
      known->second.seconds = CpuSeconds() - start;
    }
    TimedResult timed = known->second;
    timed.result.set_id(id);
    return timed;
  }

 private:
  std::map<std::string, std::shared_ptr<const Shard>> shards_;
  std::map<std::string, TimedResult> results_;
};

// The seconds that the run takes on workers of one thread. The server does one thing at a time, and
// hands out no task meanwhile.
absl::StatusOr<double> Replay(const v1::RunSpec& spec, const RunData& data, size_t workers,
                              Recorder& recorder) {
  KGP_ASSIGN_OR_RETURN(const auto training, Training::Create(spec, data));
  TaskQueue queue;
  BackgroundTasks background;
  Run run({}, training, queue, background);
  std::multimap<double, v1::TaskResult> in_hand;
  double now = 0;
  while (true) {
    const double start = CpuSeconds();
    if (const auto first = in_hand.begin(); first != in_hand.end()) {
      now = std::max(now, first->first);
      queue.Complete(in_hand.extract(first).mapped(), "");
    }
    while (const std::optional<BackgroundTasks::BackgroundTask> task = background.Take()) {
      task->work();
      background.Finish(task->id);
    }
    now += CpuSeconds() - start;
    if (run.has_ended()) break;
    while (in_hand.size() < workers) {
      const std::optional<v1::Task> task = queue.Lease();
      if (!task) break;
      TimedResult timed = recorder.ResultOf(*task, training->blobs());
      in_hand.emplace(now + timed.seconds + kLatency, std::move(timed.result));
    }
  }
  const RunChange change = run.TakeChange().change;
  if (!change.model) return absl::InternalError(change.record.info().failure());
  return now;
}

absl::Status ReplayAll(const std::string& path, const std::string& json,
                       const std::vector<size_t>& counts) {
  KGP_ASSIGN_OR_RETURN(const v1::Model model, ReadModel(path));
  KGP_ASSIGN_OR_RETURN(const v1::RunSpec partial, SpecFromJson(json));
  KGP_ASSIGN_OR_RETURN(const v1::RunSpec spec, ResolveSpec(partial));
  RunData data{model.schema()};
  KGP_ASSIGN_OR_RETURN(data.training, RowsFromProto(model.rows()));
  Recorder recorder;
  for (const size_t workers : counts) {
    KGP_ASSIGN_OR_RETURN(const double seconds, Replay(spec, data, workers, recorder));
    std::puts(fmt::format("{} {}", workers, seconds).c_str());
  }
  return absl::OkStatus();
}

int ReplayMain(int argc, char** argv) {
  PrepareBlas();
  std::string path;
  std::string json;
  std::vector<size_t> counts;
  CLI::App app("Prints each number of workers, and the run's seconds on them.", "kgp-replay");
  app.add_option("MODEL", path, "Its training rows are the run's")->required();
  app.add_option("SPEC", json, "As JSON")->required();
  app.add_option("WORKERS", counts)->required()->check(CLI::PositiveNumber);
  if (const auto exit_status = ParseCommandLine(app, argc, argv)) return *exit_status;
  const absl::Status status = ReplayAll(path, json, counts);
  if (!status.ok()) std::fputs((MessageOf(status) + "\n").c_str(), stderr);
  return ExitStatusOf(status);
}

}  // namespace
}  // namespace kgp

int main(int argc, char** argv) { return kgp::GuardedMain(kgp::ReplayMain, argc, argv); }
