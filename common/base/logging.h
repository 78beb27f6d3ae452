#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/core.h>

namespace kgp {

enum class LogLevel : uint8_t { kInfo, kWarning, kError };

// Sends logs to stderr. `level` is "info", "warning" or "error".
void StartLogging(const std::string& program, const std::string& level);

// Thread-safe. The message is made printable, so it may hold a peer's text.
void LogMessage(LogLevel level, std::string_view message);

template <typename... Args>
void Log(LogLevel level, fmt::format_string<Args...> format, Args&&... args) {
  LogMessage(level, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace kgp
