#include "client/io/clock.h"

#include <string>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/strip.h>

#include "client/io/cells.h"
#include "client/io/numbers.h"

namespace kgp {
namespace {

constexpr double kMinute = 60;
constexpr double kHour = 60 * kMinute;
constexpr double kDay = 24 * kHour;

absl::string_view TakeDigitRun(absl::string_view& text) {
  const absl::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

std::optional<double> TakeCount(absl::string_view& text) {
  constexpr size_t kMostDigits = 9;
  const absl::string_view digits = TakeDigitRun(text);
  return digits.size() > kMostDigits ? std::nullopt : ParseNumber({digits.data(), digits.size()});
}

// A colon and two digits below 60.
std::optional<double> TakeSixtieths(absl::string_view& text) {
  if (!absl::ConsumePrefix(&text, ":")) return std::nullopt;
  const size_t size = text.size();
  const std::optional<double> count = TakeCount(text);
  return size - text.size() == 2 && count < 60.0 ? count : std::nullopt;
}

// As pandas and Python print a time span. The days have a sign of their own.
std::optional<double> TakeDays(absl::string_view& text) {
  absl::string_view rest = text;
  const double sign = absl::ConsumePrefix(&rest, "-") ? -1 : 1;
  const std::optional<double> days = TakeCount(rest);
  if (!days || !absl::ConsumePrefix(&rest, " day")) return std::nullopt;
  for (const absl::string_view part : {"s", ",", " ", "+"}) absl::ConsumePrefix(&rest, part);
  text = rest;
  return sign * *days;
}

std::optional<ClockTime> TakeClock(absl::string_view& text) {
  using Shape = ClockTime::Shape;
  const std::optional<double> first = TakeCount(text);
  const std::optional<double> second = TakeSixtieths(text);
  if (!first || !second) return std::nullopt;
  ClockTime time{(*first * kHour) + (*second * kMinute)};
  if (time.seconds > kDay) time.shape = Shape::kLongPair;
  if (absl::StartsWith(text, ":")) {
    const std::optional<double> third = TakeSixtieths(text);
    if (!third) return std::nullopt;
    time = {time.seconds + *third, Shape::kTriple};
  }
  if (!absl::ConsumePrefix(&text, ".")) return time;
  const absl::string_view digits = TakeDigitRun(text);
  if (digits.empty()) return std::nullopt;
  if (time.shape != Shape::kTriple) time = {time.seconds / kMinute, Shape::kStopwatch};
  time.seconds += ParseNumber("0." + std::string(digits)).value_or(0);
  return time;
}

}  // namespace

std::optional<ClockTime> ParseClock(std::string_view text) {
  if (text.find(':') == std::string_view::npos) return std::nullopt;
  text = WithoutOuterSpaces(text);
  absl::string_view rest(text.data(), text.size());
  const std::optional<double> days = TakeDays(rest);
  const bool is_negative = !days && absl::ConsumePrefix(&rest, "-");
  std::optional<ClockTime> time = TakeClock(rest);
  if (!time) return std::nullopt;
  if (rest.empty()) {
    time->seconds = (days.value_or(0) * kDay) + (is_negative ? -time->seconds : time->seconds);
    return time;
  }
  const std::string half =
      absl::AsciiStrToLower(std::string(WithoutOuterSpaces({rest.data(), rest.size()})));
  const bool is_afternoon = half == "pm" || half == "p.m.";
  if ((!is_afternoon && half != "am" && half != "a.m.") || days || is_negative ||
      time->shape == ClockTime::Shape::kStopwatch || time->seconds >= 13 * kHour)
    return std::nullopt;
  if (time->seconds >= 12 * kHour) time->seconds -= 12 * kHour;
  if (is_afternoon) time->seconds += 12 * kHour;
  return time;
}

}  // namespace kgp
