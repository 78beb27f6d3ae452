#include "client/table/cells.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/time/civil_time.h>
#include <fast_float/fast_float.h>

namespace kgp {

std::optional<double> ParseNumber(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const auto parsed = fast_float::from_chars(text.begin(), text.end(), number);
  if (parsed.ec != std::errc() || parsed.ptr != text.end() || !std::isfinite(number))
    return std::nullopt;
  return number;
}

bool IsMissing(std::string_view text) {
  constexpr std::array kSpellings = {"", "NA", "N/A", "NaN", "null", "?"};
  return std::ranges::any_of(kSpellings, [text](const char* spelling) {
    return absl::EqualsIgnoreCase({text.data(), text.size()}, spelling);
  });
}

bool ResemblesNumber(std::string_view text) {
  const auto* first = std::ranges::find_if(text, absl::ascii_isalnum);
  return first != text.end() && absl::ascii_isdigit(*first);
}

std::optional<double> ParseDate(std::string_view text) {
  // The library takes a year of any length, and so would misread 31-01-24.
  if (text.find('-') != 4) return std::nullopt;
  std::string iso(text);
  std::ranges::replace(iso, ' ', 'T');
  absl::CivilSecond date;
  if (!absl::ParseLenientCivilTime(iso, &date)) return std::nullopt;
  return static_cast<double>(date - absl::CivilSecond());
}

}  // namespace kgp
