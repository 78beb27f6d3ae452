#pragma once

#include <string_view>

#include "common/base/status.h"

namespace kgp {

// NaN is within nothing.
inline absl::Status CheckWithin(std::string_view what, double value, double least, double most) {
  if (value >= least && value <= most) return absl::OkStatus();
  return BadInput("{} is {}, but must be from {} to {}", what, value, least, most);
}

}  // namespace kgp
