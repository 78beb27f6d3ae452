#pragma once

#include "client/commands/open_model.h"

namespace kgp {

absl::Status ReportCommand(const ModelOptions& options, Console& console);

}  // namespace kgp
