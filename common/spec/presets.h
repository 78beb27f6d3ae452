#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/base/status.h"
#include "kgp/v1/spec.pb.h"

namespace kgp {

inline constexpr std::string_view kDefaultPreset = "auto";

std::vector<std::string> PresetNames();

// A spec with every field set that the preset has a use for.
absl::StatusOr<v1::RunSpec> PresetSpec(std::string_view name);

// What a target of classes changes in a preset.
absl::StatusOr<v1::RunSpec> ClassesSpec();

// What an effort changes in the preset auto.
absl::StatusOr<v1::RunSpec> EffortSpec(std::string_view name);

// A spec that names no effort has the normal one's.
double SolveBudgetOf(std::string_view effort);

}  // namespace kgp
