#pragma once

#include "client/commands/open_model.h"

namespace kgp {

absl::Status CompactCommand(const ModelOptions& options, Console& console);

}  // namespace kgp
