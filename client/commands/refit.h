#pragma once

#include "client/commands/open_model.h"

namespace kgp {

// Fits the model's formula to new rows, as an ordinary local run of a written program.
absl::Status RefitCommand(const ModelOptions& options, Console& console);

}  // namespace kgp
