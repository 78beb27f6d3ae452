#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace kgp {

struct InstructionSet {
  int64_t highway_target = 0;
  std::string name;
};

// Those that both this build and this processor have, best first. The first is the one in use.
std::vector<InstructionSet> AvailableInstructionSets();

// The releases of the libraries whose rounding reaches a model.
std::string NumericLibraries();

// For tests and benchmarks: makes the whole process use one instruction set while it lives.
// An Evaluator keeps the one under which it first evaluated its program.
class ForcedInstructionSet {
 public:
  explicit ForcedInstructionSet(const InstructionSet& set);
  ForcedInstructionSet(const ForcedInstructionSet&) = delete;
  ForcedInstructionSet& operator=(const ForcedInstructionSet&) = delete;
  ~ForcedInstructionSet();
};

}  // namespace kgp
