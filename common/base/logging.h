#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

namespace kgp {

enum class LogLevel : uint8_t { kInfo, kWarning, kError };

struct LogOptions {
  // "info", "warning" or "error".
  std::string level = "info";
  // "text" or "json".
  std::string format = "text";
};

struct LogField {
  LogField(const char* key, std::string text) : name(key), value(std::move(text)) {}
  LogField(const char* key, std::integral auto number)
      : name(key), value(static_cast<int64_t>(number)) {}

  const char* name;
  std::variant<std::string, int64_t> value;
};

// Sends logs to stderr. Until then, they go nowhere. Call it before other threads start.
void StartLogging(const std::string& program, const LogOptions& options);

// Each {name} in the message is that field's value. A line of JSON also has the event's name, which
// is for programs to match, and each field. Values may be a peer's text. Thread-safe.
void Log(LogLevel level, std::string_view event, std::string_view message,
         std::initializer_list<LogField> fields = {});

}  // namespace kgp
