// Numbers as programs and as spreadsheets write them.
#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace kgp {

// A finite number with a decimal point, in plain or scientific form.
std::optional<double> ParseNumber(std::string_view text);

struct Amount {
  // For 12%, this is 12.
  double number = 0;
  // "%", a currency's sign, or empty. It outlives the text.
  std::string_view unit;

  bool operator==(const Amount&) const = default;
};

// Also takes thousands separators, a unit on either side, and a minus as U+2212 or as brackets. The
// decimal mark is '.' or ','.
std::optional<Amount> ParseAmount(std::string_view text, char decimal_mark);

// The double that the number's own digits would give with the point moved two places left.
double Hundredth(double number);

// The signs and codes that an amount may have. Of two that end alike, the longer comes first.
std::span<const std::string_view> UnitsOfAmounts();

}  // namespace kgp
