#pragma once

#include <cstdint>
#include <string>

namespace kgp {

// Raise it with any change that can alter a bit of a task's result. A server takes only workers of
// its own version.
inline constexpr uint32_t kNumericsVersion = 5;

std::string Version();

}  // namespace kgp
