#pragma once

#include <cstdint>

namespace kgp {

// How query rows follow each other.
enum class Succession : uint8_t {
  kUnrelated,
  // Most differ from the one before in few features, which saves work. A value's last bits may then
  // depend on the rows before it.
  kInSteps,
};

}  // namespace kgp
