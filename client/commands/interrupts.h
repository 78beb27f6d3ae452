#pragma once

#include <atomic>
#include <mutex>
#include <string>

#include "client/cluster/local_cluster.h"
#include "client/cluster/run_client.h"
#include "client/output/console.h"
#include "common/base/signals.h"

namespace kgp {

// Makes SIGINT end the program at once, with status 130, until HoldStopSignals is called.
void ExitOnInterrupt();

// Handles Ctrl-C, and the other stop signals, while a command talks to a server. It needs
// HoldStopSignals.
//
// A local run is stopped, so that it finishes with the best so far, and a second Ctrl-C quits. A
// server's run is left running.
class Interrupts {
 public:
  // `local` is null when the server is someone else's.
  Interrupts(Console& console, std::string address, LocalCluster* local);

  // The client must outlive this.
  void SetRun(const RunClient& client, std::string run);

  bool stopped_the_run() const { return stopped_the_run_; }

 private:
  void Handle();

  Console& console_;
  std::string address_;
  LocalCluster* local_;

  std::mutex mutex_;
  const RunClient* client_ = nullptr;
  std::string run_;
  std::atomic<bool> stopped_the_run_ = false;

  // Last, since its thread uses the rest.
  SignalWatcher watcher_;
};

}  // namespace kgp
