// A server without its threads, clock or network, for tests to turn by hand.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "common/data/classes.h"
#include "common/data/shard.h"
#include "common/spec/spec.h"
#include "server/service/run_reader.h"
#include "server/store/schema.h"
#include "tests/support/fixtures.h"
#include "tests/support/schemas.h"
#include "tests/support/tasks.h"

namespace kgp {

inline std::unique_ptr<Database> DatabaseInMemory() {
  std::unique_ptr<Database> database = Database::Open(":memory:").value();
  if (!PrepareDatabase(*database).ok()) throw std::runtime_error("no tables");
  return database;
}

// Uploads the rows, and gives the request that starts a run on them.
inline v1::SubmitRequest Upload(Database& database, const Rows& rows, const v1::RunSpec& spec) {
  v1::SubmitRequest request;
  *request.mutable_spec() = spec;
  v1::Dataset& dataset = *request.mutable_dataset();
  *dataset.mutable_schema() = SchemaOf(rows, Classifies(spec));
  for (const std::string& bytes : CutIntoShards(rows, rows.count())) {
    dataset.add_shards(UploadStore(database).Put(bytes, 0).value());
  }
  return request;
}

// All that a crash loses.
struct HandServer {
  HandServer(Database& database, const Time& now, const RunLimits& limits = {},
             bool is_monitored = false)
      : coordinator(kDefaultLeaseTime, [&now] { return now; }),
        keeper(database, coordinator, limits),
        reader(database, coordinator, limits) {
    if (is_monitored && !keeper.ReportTo(metrics).ok()) throw std::runtime_error("no metrics");
  }

  // After any background tasks, as if the server's threads were quick.
  std::optional<v1::Task> NextTask(uint64_t worker) {
    DoBackgroundTasks();
    return coordinator.AwaitTask(worker, {});
  }

  void DoBackgroundTasks() {
    while (coordinator.DoBackgroundTask()) {
    }
  }

  Coordinator coordinator;
  RunMetrics metrics;
  RunKeeper keeper;
  RunReader reader;
};

// Does tasks for real, but each only once.
class TaskMemo {
 public:
  v1::WorkRequest To(v1::Task task, Coordinator& coordinator) {
    const uint64_t id = task.id();
    task.clear_id();
    const auto [known, is_new] = known_.try_emplace(task.SerializeAsString());
    if (is_new)
      known->second = ExecuteFrom(
          task, [&](const std::string& address) { return *coordinator.FindShard(address); });
    v1::WorkRequest answer;
    *answer.mutable_result() = known->second;
    answer.mutable_result()->set_id(id);
    return answer;
  }

 private:
  std::map<std::string, v1::TaskResult> known_;
};

}  // namespace kgp
