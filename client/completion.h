#pragma once

#include <string>

#include <CLI/CLI.hpp>

namespace kgp {

CLI::App* AddCompletion(CLI::App& app, std::string& shell);

// For bash, zsh or fish. It is made from the program's own commands and flags, so it has them all.
std::string CompletionScript(const CLI::App& app, const std::string& shell);

}  // namespace kgp
