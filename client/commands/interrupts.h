#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>

#include "client/commands/server_link.h"
#include "client/output/console.h"
#include "common/base/signals.h"

namespace kgp {

// Makes SIGINT end the program at once, with status 130, until HoldStopSignals is called.
void ExitOnInterrupt();

// Handles Ctrl-C, and the other stop signals, while a command follows a run. It needs
// HoldStopSignals. A server's run is left running.
class Interrupts {
 public:
  // A stopped run finishes with the best so far, and a second Ctrl-C quits.
  enum class LocalRun : uint8_t { kStop, kLeave };

  Interrupts(Console& console, const ServerLink& link, LocalRun local_run);

  void SetRun(std::string run);
  // What to say on quitting.
  void SetFarewell(std::string farewell);

  // Aborted if it has stopped the run.
  absl::Status status() const {
    return stopped_the_run_ ? absl::AbortedError("interrupted") : absl::OkStatus();
  }

 private:
  void Handle();

  Console& console_;
  const ServerLink& link_;
  bool stops_runs_;

  std::mutex mutex_;
  std::string run_;
  std::string farewell_;
  std::atomic<bool> stopped_the_run_ = false;

  // Last, since its thread uses the rest.
  SignalWatcher watcher_;
};

}  // namespace kgp
