#pragma once

#include <cstddef>
#include <string>

#include "client/commands/spec_flags.h"
#include "client/output/console.h"

namespace kgp {

struct SubmitOptions {
  std::string data_path;
  std::string test_path;
  SpecFlags spec;
  // Empty for the default.
  std::string out_path;
  bool force = false;
  // Empty for a local run.
  std::string server;
  // For a local run. Zero means every core.
  size_t threads = 0;
  bool json = false;
  bool dry_run = false;
};

// Gives Aborted if Ctrl-C cut the run short, even though the model was saved.
absl::Status SubmitCommand(const SubmitOptions& options, Console& console);

}  // namespace kgp
