#include "client/io/numbers.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <string>

#include <fast_float/fast_float.h>
#include <fmt/format.h>

namespace kgp {
namespace {

// Of two that end alike, the longer comes first.
constexpr auto kUnits = std::to_array<std::string_view>(
    {"%", "US$", "R$", "A$", "C$", "$",   "€",  "£",   "¥",   "￥",  "₹",  "₩",
     "₽", "₺",   "₪",  "zł", "Kč", "kr.", "kr", "CHF", "EUR", "USD", "GBP"});
constexpr auto kBlanks = std::to_array<std::string_view>({" ", "\u00A0", "\u202F", "\u2009"});
constexpr auto kMinuses = std::to_array<std::string_view>({"-", "\u2212"});
constexpr auto kSeparators =
    std::to_array<std::string_view>({",", ".", " ", "\u00A0", "\u202F", "\u2009", "'", "\u2019"});

// Each removes one of the choices from its end of the text, and returns it, or else nothing.
std::string_view TakeFirst(std::string_view& text, std::span<const std::string_view> choices) {
  for (const std::string_view choice : choices) {
    if (!text.starts_with(choice)) continue;
    text.remove_prefix(choice.size());
    return choice;
  }
  return {};
}

std::string_view TakeLast(std::string_view& text, std::span<const std::string_view> choices) {
  for (const std::string_view choice : choices) {
    if (!text.ends_with(choice)) continue;
    text.remove_suffix(choice.size());
    return choice;
  }
  return {};
}

void Trim(std::string_view& text) {
  while (!TakeFirst(text, kBlanks).empty() || !TakeLast(text, kBlanks).empty()) {
  }
}

bool TakeMinus(std::string_view& text) {
  Trim(text);
  if (!text.starts_with('(') || !text.ends_with(')')) return !TakeFirst(text, kMinuses).empty();
  text = text.substr(1, text.size() - 2);
  return true;
}

std::string_view TakeDigits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

// The digits before the decimal mark. They may come in threes or, as in India, in twos and a last
// three.
std::optional<std::string> TakeWholePart(std::string_view& text, char decimal_mark) {
  std::string digits(TakeDigits(text));
  const std::string_view separator =
      text.starts_with(decimal_mark) ? "" : TakeFirst(text, kSeparators);
  if (separator.empty()) return digits;
  // Nobody groups digits before an exponent: the point of 7.770E+01 is a decimal one.
  if (text.find_first_of("eE") != std::string_view::npos) return std::nullopt;
  if (digits.empty() || digits.size() > 3 || digits.front() == '0') return std::nullopt;
  for (;;) {
    const std::string_view group = TakeDigits(text);
    digits += group;
    const bool is_last = TakeFirst(text, {&separator, 1}).empty();
    if (group.size() != 3 && (is_last || group.size() != 2 || separator != ","))
      return std::nullopt;
    if (is_last) return digits;
  }
}

std::optional<double> ParseUnsigned(std::string_view text, char decimal_mark) {
  std::optional<std::string> plain = TakeWholePart(text, decimal_mark);
  if (!plain || text == ",") return std::nullopt;
  if (text.starts_with(decimal_mark)) {
    *plain += '.';
    text.remove_prefix(1);
  } else if (plain->empty()) {
    return std::nullopt;
  }
  return ParseNumber(plain->append(text));
}

}  // namespace

std::optional<double> ParseNumber(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const auto parsed = fast_float::from_chars(text.begin(), text.end(), number);
  // Only some releases report a number out of range. All give zero or infinity for it.
  if (parsed.ec == std::errc::invalid_argument || parsed.ptr != text.end() ||
      !std::isfinite(number))
    return std::nullopt;
  return number;
}

std::optional<Amount> ParseAmount(std::string_view text, char decimal_mark) {
  if (decimal_mark == '.' || text.find('.') == std::string_view::npos) {
    if (const std::optional<double> plain = ParseNumber(text)) return Amount{*plain};
  }
  // The sign may stand on either side of the unit.
  const bool has_plus = text.starts_with('+');
  text.remove_prefix(has_plus ? 1 : 0);
  bool is_negative = !has_plus && TakeMinus(text);
  Trim(text);
  std::string_view unit = TakeFirst(text, kUnits);
  if (unit.empty()) unit = TakeLast(text, kUnits);
  Trim(text);
  // The accounting format's zero.
  if (!unit.empty() && unit != "%" && text == "-") return Amount{0, unit};
  if (!has_plus && !is_negative) is_negative = TakeMinus(text);
  const std::optional<double> size = ParseUnsigned(text, decimal_mark);
  if (!size) return std::nullopt;
  return Amount{is_negative ? -*size : *size, unit};
}

double Hundredth(double number) {
  return ParseNumber(fmt::format("{}e-2", number)).value_or(number / 100);
}

std::span<const std::string_view> UnitsOfAmounts() { return kUnits; }

}  // namespace kgp
