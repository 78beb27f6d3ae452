#include "client/io/frame.h"

#include <numeric>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/time/time.h>

namespace kgp {

Frame FrameWith(std::vector<std::string> names, size_t rows, std::string description) {
  for (std::string& name : names) absl::StripAsciiWhitespace(&name);
  Frame frame{.layout = {.header_line = 1, .names = std::move(names)},
              .lines = std::vector<size_t>(rows),
              .description = std::move(description)};
  std::iota(frame.lines.begin(), frame.lines.end(), kFirstLineOfFrame);
  return frame;
}

double DaysOf(int64_t ticks, int64_t ticks_in_second) {
  return absl::FDivDuration(absl::Seconds(1) / ticks_in_second * ticks, absl::Hours(24));
}

}  // namespace kgp
