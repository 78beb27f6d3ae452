#include "client/io/cells.h"

#include <algorithm>
#include <cstdint>
#include <initializer_list>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include "client/io/numbers.h"

namespace kgp {
namespace {

bool IsOneOf(std::string_view text, std::initializer_list<absl::string_view> words) {
  return std::ranges::any_of(words, [text](absl::string_view word) {
    return word.size() == text.size() && absl::EqualsIgnoreCase({text.data(), text.size()}, word);
  });
}

}  // namespace

std::string_view WithoutOuterSpaces(std::string_view text) {
  for (size_t size = SIZE_MAX; !text.empty() && text.size() < size;) {
    size = text.size();
    if (absl::ascii_isgraph(text.front()) && absl::ascii_isgraph(text.back())) break;
    for (const std::string_view space :
         {" ", "\t", "\n", "\r", "\u00A0", "\u2007", "\u2009", "\u200B", "\u202F", "\u3000"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

bool IsMissing(std::string_view text) {
  return IsOneOf(text, {"", "NA", "N/A", "NaN", "null", "?"});
}

bool IsMissingValue(std::string_view text) {
  text = WithoutOuterSpaces(text);
  return IsMissing(text) ||
         IsOneOf(text, {"#N/A", "#NA", "<NA>", "n.a.", "n.a", "NaT", "-NaN", "None", "nil",
                        "missing", "\\N", ".", "-", "--", "–", "—"});
}

bool IsAmong(std::string_view text, std::span<const std::string> spellings) {
  if (spellings.empty()) return false;
  const std::optional<double> number = ParseNumber(text);
  return std::ranges::any_of(spellings, [&](const std::string& spelling) {
    return IsOneOf(text, {spelling}) || (number && number == ParseNumber(spelling));
  });
}

std::optional<bool> ParseBoolean(std::string_view text) {
  text = WithoutOuterSpaces(text);
  if (IsOneOf(text, {"true", "yes", "t", "y"})) return true;
  return IsOneOf(text, {"false", "no", "f", "n"}) ? std::optional(false) : std::nullopt;
}

bool AreBooleans(std::span<const std::string> labels) {
  const auto has = [labels](std::initializer_list<absl::string_view> letters) {
    return std::ranges::any_of(labels, [=](const auto& label) { return IsOneOf(label, letters); });
  };
  const auto is_boolean = [](const std::string& label) {
    return IsMissing(WithoutOuterSpaces(label)) || ParseBoolean(label).has_value();
  };
  return std::ranges::all_of(labels, is_boolean) && (!has({"t", "f"}) || !has({"y", "n"}));
}

bool HasDigit(std::string_view text) { return std::ranges::any_of(text, absl::ascii_isdigit); }

}  // namespace kgp
