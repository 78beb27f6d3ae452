// What the three programs' main files share. CLI11 is slow to compile, so only they include this.
#pragma once

#include <cstdio>
#include <exception>
#include <optional>
#include <string>

#include <CLI/CLI.hpp>
#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include "common/base/exit_status.h"
#include "common/base/logging.h"
#include "common/base/text.h"
#include "common/base/version.h"

namespace kgp {

inline constexpr int kMaxThreads = 1024;

// An empty value is most often an unset shell variable, and must not pass for an absent flag.
inline std::string RefuseEmpty(const std::string& value) {
  return value.empty() ? "the value is empty" : "";
}

inline void AddLogFlags(CLI::App& app, LogOptions& options) {
  app.add_option("--log-level", options.level, "The least important messages to show")
      ->check(CLI::IsMember({"info", "warning", "error"}))
      ->capture_default_str();
  app.add_option("--log-format", options.format, "Lines for people, or JSON Lines with fields")
      ->check(CLI::IsMember({"text", "json"}))
      ->capture_default_str();
}

// Gives each flag so far a variable: with the prefix KGP_SERVER_, --log-level has
// KGP_SERVER_LOG_LEVEL. The flag wins.
inline void ReadFlagsFromEnvironment(CLI::App& app, const std::string& prefix) {
  for (CLI::Option* option : app.get_options()) {
    if (option == app.get_help_ptr()) continue;
    const std::string name = absl::StrReplaceAll(option->get_single_name(), {{"-", "_"}});
    option->envname(prefix + absl::AsciiStrToUpper(name));
  }
}

// Gives an exit status if the program should end here, after an error, --help or --version.
inline std::optional<int> ParseCommandLine(CLI::App& app, int argc, char** argv) {
  app.set_version_flag("--version", app.get_name() + " " + Version());
  app.failure_message([](const CLI::App* failed, const CLI::Error& error) {
    return failed->get_name() + ": " + Printable(error.what()) + ". See --help.\n";
  });
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kExitDone : kExitBadInput;
  }
  return std::nullopt;
}

// kgp throws nothing, but its libraries may, as when memory runs out.
inline int GuardedMain(int (*body)(int, char**), int argc, char** argv) {
  try {
    return body(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return kExitFailed;
  }
}

}  // namespace kgp
