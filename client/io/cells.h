// The texts that stand for no value, and for true and false.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace kgp {

// No-break spaces too.
std::string_view WithoutOuterSpaces(std::string_view text);

// Empty, or NA, N/A, NaN, null, ? and the like, in any letter case.
bool IsMissing(std::string_view text);

// Those, and texts such as "None" and "-", which among labels would be labels.
bool IsMissingValue(std::string_view text);

// Whether the text is one of the user's spellings or, as -999.0 is for -999, the same number.
bool IsAmong(std::string_view text, std::span<const std::string> spellings);

// True, yes, T or Y, and their opposites, in any letter case.
std::optional<bool> ParseBoolean(std::string_view text);

// One of those that is no single letter.
inline bool IsBooleanWord(std::string_view text) {
  return text.size() > 1 && ParseBoolean(text).has_value();
}

// Whether every label is one of those or missing, and no two letters such as T and Y mean the same.
bool AreBooleans(std::span<const std::string> labels);

bool HasDigit(std::string_view text);

}  // namespace kgp
