#pragma once

#include <string>

#include "client/commands/server_link.h"
#include "client/commands/spec_flags.h"
#include "client/io/file_options.h"
#include "client/output/console.h"

namespace kgp {

struct SubmitOptions {
  std::string data_path;
  std::string test_path;
  SpecFlags spec;
  FileOptions file;
  std::string test_sheet;
  // Empty for the default.
  std::string out_path;
  bool force = false;
  LinkOptions link;
  std::string name;
  // Empty for a new one.
  std::string request_id;
  bool detach = false;
  bool json = false;
  bool dry_run = false;
};

// Gives Aborted if Ctrl-C cut the run short, even though the model was saved.
absl::Status SubmitCommand(const SubmitOptions& options, Console& console);

}  // namespace kgp
