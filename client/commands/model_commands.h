#pragma once

#include "client/commands/open_model.h"

namespace kgp {

absl::Status PredictCommand(const ModelOptions& options, Console& console);
absl::Status ScoreCommand(const ModelOptions& options, Console& console);

}  // namespace kgp
