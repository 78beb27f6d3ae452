#pragma once

#include <cstddef>
#include <filesystem>

namespace kgp {

// What a process may use.
struct Allowance {
  size_t cores = 1;
  size_t memory_bytes = 0;
};

// The cores that this process may run on, and the machine's memory.
Allowance MachineAllowance();

// Lowers an allowance to the limits of this process's control groups, of version 1 or 2, which is
// how Docker, Kubernetes and systemd set them. A part of a core counts as a core. /proc and /sys
// are looked for under `root`.
Allowance WithinControlGroups(Allowance allowance, const std::filesystem::path& root = "/");

}  // namespace kgp
