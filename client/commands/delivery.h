// Where a command's document goes: to the file of --out, or to stdout.
#pragma once

#include <string>
#include <string_view>

#include "client/commands/open_model.h"
#include "common/base/files.h"

namespace kgp {

bool WritesToStdout(const ModelOptions& options);

// Refuses, before any work is done, a file that could not be written.
absl::Status CheckOut(const ModelOptions& options);

// `what` completes "Saved the".
absl::Status Deliver(const ModelOptions& options, std::string_view what, const std::string& text,
                     Console& console, Readers readers = Readers::kAll);

}  // namespace kgp
