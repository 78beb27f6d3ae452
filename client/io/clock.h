// Times of day and durations, as seconds.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace kgp {

// The unit of a column of them.
inline constexpr std::string_view kSecondsUnit = "s";

struct ClockTime {
  enum class Shape : uint8_t {
    // 14:30 is hours and minutes.
    kPair,
    // So is 59:30, though it is no time of day.
    kLongPair,
    // 3:38.5 is minutes and seconds, as a stopwatch shows them.
    kStopwatch,
    // 1:02:07.
    kTriple,
  };

  double seconds = 0;
  Shape shape = Shape::kPair;
};

// Also takes a minus, AM or PM, and days in front, as in "2 days 01:02:07".
std::optional<ClockTime> ParseClock(std::string_view text);

}  // namespace kgp
