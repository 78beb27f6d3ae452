#pragma once

#include <map>

#include <CLI/CLI.hpp>

#include "client/commands/model_commands.h"

namespace kgp {

using ModelCommand = absl::Status (*)(const ModelOptions&, Console&);

// Adds the commands that start from a model file, with their flags.
std::map<const CLI::App*, ModelCommand> AddModelCommands(CLI::App& app, ModelOptions& options);

}  // namespace kgp
