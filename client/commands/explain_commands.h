// The commands that describe a model.
#pragma once

#include "client/commands/open_model.h"

namespace kgp {

absl::Status ExplainCommand(const ModelOptions& options, Console& console);
absl::Status InfoCommand(const ModelOptions& options, Console& console);

}  // namespace kgp
