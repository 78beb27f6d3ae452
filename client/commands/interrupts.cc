#include "client/commands/interrupts.h"

#include <csignal>
#include <utility>

#include <unistd.h>

#include "common/base/exit_status.h"

namespace kgp {

void ExitOnInterrupt() {
  std::signal(SIGINT, [](int) { _exit(kExitInterrupted); });
}

Interrupts::Interrupts(Console& console, const ServerLink& link, LocalRun local_run)
    : console_(console),
      link_(link),
      stops_runs_(link.local() != nullptr && local_run == LocalRun::kStop),
      watcher_([this] { Handle(); }) {}

void Interrupts::SetRun(std::string run) {
  const std::scoped_lock lock(mutex_);
  run_ = std::move(run);
}

void Interrupts::SetFarewell(std::string farewell) {
  const std::scoped_lock lock(mutex_);
  farewell_ = std::move(farewell);
}

void Interrupts::Handle() {
  const std::scoped_lock lock(mutex_);
  if (stops_runs_ && !run_.empty() && !stopped_the_run_.exchange(true)) {
    console_.Note("Stopping, to save the best so far. Press Ctrl-C again to quit at once.");
    const absl::Status status = link_.client().Stop(run_);
    if (status.ok()) return;
    console_.Note("Cannot stop the run: " + MessageOf(status));
  }
  console_.ShowPanel({});
  if (!run_.empty()) link_.ExplainDetached(run_);
  if (!farewell_.empty()) console_.Note(farewell_);
  if (link_.local() != nullptr) link_.local()->End();
  _exit(kExitInterrupted);
}

}  // namespace kgp
