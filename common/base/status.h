#pragma once

#include <string>
#include <string_view>
#include <utility>

#include <absl/status/status.h>
#include <absl/status/statusor.h>
#include <fmt/format.h>

namespace kgp {

template <typename... Args>
absl::Status Error(absl::StatusCode code, fmt::format_string<Args...> format, Args&&... args) {
  return absl::Status(code, fmt::format(format, std::forward<Args>(args)...));
}

// An error that whoever supplied the input can correct.
template <typename... Args>
absl::Status BadInput(fmt::format_string<Args...> format, Args&&... args) {
  return Error(absl::StatusCode::kInvalidArgument, format, std::forward<Args>(args)...);
}

inline std::string MessageOf(const absl::Status& status) { return std::string(status.message()); }

// Puts "place: " before an error's message.
inline absl::Status At(std::string_view place, const absl::Status& status) {
  return status.ok() ? status : Error(status.code(), "{}: {}", place, MessageOf(status));
}

template <typename T>
absl::StatusOr<T> At(std::string_view place, absl::StatusOr<T> value) {
  if (!value.ok()) return At(place, value.status());
  return value;
}

}  // namespace kgp

#define KGP_RETURN_IF_ERROR(expression)                                              \
  do {                                                                               \
    if (absl::Status kgp_status = (expression); !kgp_status.ok()) return kgp_status; \
  } while (false)

#define KGP_ASSIGN_OR_RETURN(target, expression) \
  KGP_ASSIGN_OR_RETURN_AS(KGP_JOIN(kgp_value_, __LINE__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define KGP_ASSIGN_OR_RETURN_AS(value, target, expression) \
  auto value = (expression);                               \
  if (!value.ok()) return value.status();                  \
  target = *std::move(value)
// NOLINTEND(bugprone-macro-parentheses)

#define KGP_JOIN(first, second) KGP_JOIN_EXPANDED(first, second)
#define KGP_JOIN_EXPANDED(first, second) first##second
