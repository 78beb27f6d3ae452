#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

namespace kgp {

// It writes a number that is not finite as null.
using Json = nlohmann::ordered_json;

inline Json JsonOrNull(std::optional<double> value) { return value ? Json(*value) : Json(); }

// One line of --json's output.
inline std::string JsonLine(std::string_view type, const Json& fields) {
  Json line = {{"type", type}};
  line.update(fields);
  // A path need not be UTF-8.
  return line.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) + '\n';
}

}  // namespace kgp
