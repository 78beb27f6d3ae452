#include "server/monitor/task_metrics.h"

#include <chrono>
#include <string>

namespace kgp {
namespace {

void WriteWorkers(const WorkerRegistry& registry, Time now, MetricsPage& page) {
  std::map<std::string, size_t> by_state = {{"ready", 0}, {"silent", 0}, {"leaving", 0}};
  size_t threads = 0;
  for (const auto& [id, member] : registry.members()) {
    if (registry.CanWork(member, now)) {
      ++by_state["ready"];
      threads += member.info.threads();
    } else {
      ++by_state[member.is_leaving ? "leaving" : "silent"];
    }
  }
  for (const auto& [state, count] : by_state) {
    page.Gauge("kgp_server_workers", "Workers that are connected.", count, {{"state", state}});
  }
  page.Gauge("kgp_server_worker_threads", "The threads of the workers that are ready.", threads);
}

}  // namespace

TaskMetrics::TaskMetrics() {
  const google::protobuf::OneofDescriptor& kinds = *v1::Task::descriptor()->FindOneofByName("kind");
  for (int index = 0; index < kinds.field_count(); ++index) {
    durations_.try_emplace(kinds.field(index)->number(), DurationBuckets());
  }
}

void TaskMetrics::CountAnswer(v1::Task::KindCase kind, Duration since_lease) {
  durations_.at(kind).Observe(std::chrono::duration<double>(since_lease).count());
}

void TaskMetrics::Write(const TaskQueue& queue, const WorkerRegistry& registry, Time now,
                        MetricsPage& page) const {
  page.Gauge("kgp_server_queued_tasks", "Tasks that wait for a worker.", queue.CountWaiting());
  page.Gauge("kgp_server_leased_tasks", "Tasks that workers have in hand.", queue.CountLeased());
  for (const auto& [kind, durations] : durations_) {
    page.Histogram(
        "kgp_server_task_duration_seconds", "From a task's lease to its result.", durations,
        {{"kind", std::string(v1::Task::descriptor()->FindFieldByNumber(kind)->name())}});
  }
  page.Counter("kgp_server_lease_expiries_total", "Leases that their worker did not renew.",
               expiries_);
  page.Counter("kgp_server_lost_tasks_total", "Tasks whose worker died or was cut off.", losses_);
  WriteWorkers(registry, now, page);
}

}  // namespace kgp
