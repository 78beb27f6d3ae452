#include "common/linalg/instruction_sets.h"

#include <fmt/format.h>
#include <gnu/libc-version.h>
#include <hwy/highway.h>
#include <hwy/targets.h>

#include "common/linalg/blas.h"

namespace kgp {
namespace {

// Highway's own names differ between its releases. On arm64, only NEON is compiled.
std::string NameOf(int64_t target) {
  if (HWY_ARCH_ARM) return "NEON";
  return target == HWY_AVX3 ? "AVX-512" : hwy::TargetName(target);
}

}  // namespace

std::vector<InstructionSet> AvailableInstructionSets() {
  std::vector<InstructionSet> sets;
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    sets.push_back({target, NameOf(target)});
  }
  return sets;
}

std::string NumericLibraries() {
  return fmt::format("{}, Highway {}.{}.{} and glibc {}", BlasRelease(), HWY_MAJOR, HWY_MINOR,
                     HWY_PATCH, gnu_get_libc_version());
}

ForcedInstructionSet::ForcedInstructionSet(const InstructionSet& set) {
  hwy::SetSupportedTargetsForTest(set.highway_target);
}

ForcedInstructionSet::~ForcedInstructionSet() { hwy::SetSupportedTargetsForTest(0); }

}  // namespace kgp
