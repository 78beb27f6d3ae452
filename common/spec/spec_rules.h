// The values that a spec may hold, whatever the data.
#pragma once

#include "common/base/status.h"
#include "kgp/v1/spec.pb.h"

namespace kgp {

// Takes a whole spec, and the preset that filled it in. Names the first rule that it breaks.
absl::Status CheckSpec(const v1::RunSpec& spec, const v1::RunSpec& preset);

}  // namespace kgp
