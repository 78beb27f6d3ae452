#pragma once

#include <string>
#include <string_view>

#include "common/base/status.h"
#include "kgp/v1/spec.pb.h"

namespace kgp {

// Refuses unknown keys and values of the wrong type.
absl::StatusOr<v1::RunSpec> SpecFromJson(std::string_view json);

// Indented, with snake_case keys.
std::string SpecToJson(const v1::RunSpec& spec);

}  // namespace kgp
