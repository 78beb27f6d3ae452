#include "client/output/run_tables.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/time/time.h>
#include <fmt/format.h>

#include "client/output/reporter.h"
#include "client/output/text_layout.h"
#include "common/base/text.h"

namespace kgp {
namespace {

std::string StateOf(const v1::RunInfo& info) {
  const v1::StopReason reason = info.stop_reason();
  const bool is_cut = reason != v1::STOP_REASON_UNSPECIFIED && reason != v1::STOP_REASON_COMPLETED;
  return StateName(info.state()) + (is_cut ? " (" + StopReasonName(reason) + ")" : "");
}

std::string Progress(const v1::RunInfo& info) {
  return fmt::format("{}/{}", info.generation(), info.generations());
}

}  // namespace

std::string StateName(v1::RunState state) {
  const std::string& name = v1::RunState_Name(state);
  return name.empty() ? "unknown" : absl::AsciiStrToLower(name.substr(name.rfind('_') + 1));
}

std::string UtcTime(int64_t seconds_since_1970) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", absl::FromUnixSeconds(seconds_since_1970),
                          absl::UTCTimeZone());
}

std::string RunSheet(const v1::RunInfo& info, const v1::RunSpec& spec) {
  std::vector<TextRow> lines = {
      {"run", info.run()},
      {"name", info.name()},
      {"owner", info.owner()},
      {"submitted", UtcTime(info.submitted_at())},
      {"data", fmt::format("{}, {}, target {}", Counted(info.rows(), "row"),
                           Counted(info.features(), "feature"), info.target())},
      {"spec",
       fmt::format("{}, seed {}, {} of {}", spec.preset(), spec.seed(),
                   Counted(spec.islands(), "island"), Counted(spec.population(), "program"))},
      {"state", StateOf(info)},
      {"generation", Progress(info)},
      {"waiting for", info.waiting_for()},
      {"cause", info.failure()},
      {"dashboard", info.dashboard_url()}};
  std::erase_if(lines, [](const TextRow& line) { return line.back().empty(); });
  return Aligned(lines);
}

std::string RunTable(const std::vector<v1::RunInfo>& runs) {
  std::vector<TextRow> lines = {
      {"run", "name", "owner", "submitted", "preset", "target", "rows", "generation", "state"}};
  for (const v1::RunInfo& info : runs) {
    const std::string& lack = info.waiting_for();
    lines.push_back(
        {info.run(), info.name(), info.owner(), UtcTime(info.submitted_at()), info.preset(),
         info.target(), Grouped(info.rows()), Progress(info),
         StateOf(info) + (lack.empty() ? "" : ", waiting for " + lack.substr(0, lack.find(':')))});
  }
  return Aligned(lines);
}

std::string WorkerTable(const std::vector<v1::WorkerInfo>& workers) {
  std::vector<TextRow> lines = {
      {"worker", "address", "threads", "busy", "done", "for tasks", "shards", "numerics", ""}};
  // They make a long line, and matter only where they tell classes apart.
  const bool shows_libraries = std::ranges::any_of(workers, [&](const v1::WorkerInfo& worker) {
    return worker.libraries() != workers.front().libraries();
  });
  for (const v1::WorkerInfo& worker : workers) {
    lines.push_back({worker.name(), worker.peer(), Grouped(worker.threads()),
                     Grouped(worker.tasks()), Grouped(worker.tasks_done()),
                     worker.memory_bytes() > 0 ? Mebibytes(worker.memory_bytes()) : "no limit",
                     Grouped(worker.cached_shards()),
                     worker.instruction_set() + ", " + worker.blas_core() +
                         (shows_libraries ? ", " + worker.libraries() : ""),
                     worker.is_silent() ? "not answering" : ""});
  }
  return Aligned(lines);
}

}  // namespace kgp
