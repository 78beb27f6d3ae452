// The commands that describe a model.
#pragma once

#include "client/commands/model_commands.h"

namespace kgp {

absl::Status ExplainCommand(const ModelOptions& options, Console& console);
absl::Status ReportCommand(const ModelOptions& options, Console& console);
absl::Status ExportCommand(const ModelOptions& options, Console& console);
absl::Status InfoCommand(const ModelOptions& options, Console& console);

}  // namespace kgp
