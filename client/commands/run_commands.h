// The commands that act on a run that a server holds.
#pragma once

#include <string>

#include "client/cluster/run_client.h"
#include "client/output/reporter.h"

namespace kgp {

struct RunOptions {
  std::string server;
  std::string run;
  bool json = false;
  std::string out_path;
  bool force = false;
};

absl::Status WatchCommand(const RunOptions& options, Console& console);
absl::Status StopCommand(const RunOptions& options, Console& console);
absl::Status FetchCommand(const RunOptions& options, Console& console);

// Reports a run's progress and warnings until it ends.
absl::StatusOr<v1::RunResult> Follow(const RunClient& client, const std::string& run,
                                     Reporter& reporter, Console& console);

}  // namespace kgp
