#include "client/commands/interrupts.h"

#include <csignal>
#include <utility>

#include <unistd.h>

#include "common/base/exit_status.h"

namespace kgp {

void ExitOnInterrupt() {
  std::signal(SIGINT, [](int) { _exit(kExitInterrupted); });
}

Interrupts::Interrupts(Console& console, std::string address, LocalCluster* local)
    : console_(console),
      address_(std::move(address)),
      local_(local),
      watcher_([this] { Handle(); }) {}

void Interrupts::SetRun(const RunClient& client, std::string run) {
  const std::scoped_lock lock(mutex_);
  client_ = &client;
  run_ = std::move(run);
}

void Interrupts::Handle() {
  const std::scoped_lock lock(mutex_);
  if (local_ != nullptr && client_ != nullptr && !stopped_the_run_.exchange(true)) {
    console_.Note("Stopping, to save the best so far. Press Ctrl-C again to quit at once.");
    if (client_->Stop(run_).ok()) return;
  }
  console_.ShowPanel({});
  if (local_ == nullptr && client_ != nullptr) {
    console_.Note(
        fmt::format("Run {} goes on. To watch it again, and then to save its model:", run_));
    console_.Note(fmt::format("  kgp-client watch {} --server {}", run_, address_));
    console_.Note(fmt::format("  kgp-client fetch {} --server {} --out FILE", run_, address_));
  }
  if (local_ != nullptr) local_->End();
  _exit(kExitInterrupted);
}

}  // namespace kgp
