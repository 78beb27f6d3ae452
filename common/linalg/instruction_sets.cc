#include "common/linalg/instruction_sets.h"

#include <fmt/format.h>
#include <gnu/libc-version.h>
#include <hwy/highway.h>
#include <hwy/targets.h>

#include "common/linalg/blas.h"

namespace kgp {

std::vector<InstructionSet> AvailableInstructionSets() {
  // It is the only one compiled there. Highway would not list it on a processor without AES.
  if (HWY_ARCH_ARM) return {{HWY_STATIC_TARGET, "NEON"}};
  std::vector<InstructionSet> sets;
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    sets.push_back({target, target == HWY_AVX3 ? "AVX-512" : hwy::TargetName(target)});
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
