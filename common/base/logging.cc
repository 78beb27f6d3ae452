#include "common/base/logging.h"

#include <array>
#include <memory>

#include <fmt/args.h>
#include <nlohmann/json.hpp>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "common/base/text.h"

namespace kgp {
namespace {

// Never destroyed, since gRPC's threads may log while the program exits.
spdlog::logger* logger = nullptr;
bool logs_json = false;

// The members of an object, which the pattern puts after its own.
std::string JsonMembers(std::string_view event, const std::string& text,
                        std::initializer_list<LogField> fields) {
  nlohmann::ordered_json line = {{"event", event}, {"message", text}};
  for (const LogField& field : fields) {
    std::visit([&](const auto& value) { line[field.name] = value; }, field.value);
  }
  const std::string object =
      line.dump(-1, ' ', /*ensure_ascii=*/true, nlohmann::json::error_handler_t::replace);
  return object.substr(1, object.size() - 2);
}

}  // namespace

void StartLogging(const std::string& program, const LogOptions& options) {
  logs_json = options.format == "json";
  logger = new spdlog::logger(program, std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger->set_pattern(logs_json
                          ? R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","program":"%n","level":"%l",%v})"
                          : "%Y-%m-%dT%H:%M:%S.%eZ %n %l: %v",
                      spdlog::pattern_time_type::utc);
  logger->set_level(spdlog::level::from_str(options.level));
}

void Log(LogLevel level, std::string_view event, std::string_view message,
         std::initializer_list<LogField> fields) {
  if (logger == nullptr) return;
  fmt::dynamic_format_arg_store<fmt::format_context> values;
  for (const LogField& field : fields) {
    std::visit([&](const auto& value) { values.push_back(fmt::arg(field.name, value)); },
               field.value);
  }
  const std::string text = Printable(fmt::vformat(message, values));
  constexpr std::array kLevels = {spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  logger->log(kLevels[static_cast<size_t>(level)], "{}",
              logs_json ? JsonMembers(event, text, fields) : text);
}

}  // namespace kgp
