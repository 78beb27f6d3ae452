// What a stage found, as it is saved.
#pragma once

#include "common/selection/candidate.h"
#include "kgp/v1/state.pb.h"

namespace kgp {

// For a stage whose result holds for this program alone. After a crash, haste may choose another.
std::string StageName(std::string_view step, const Program& program);

v1::Stage StageToProto(const std::string& name, const Candidates& candidates);

// The store's hashes vouch for the numbers, so only the programs are checked.
absl::StatusOr<Candidates> StageFromProto(const v1::Stage& stage);

}  // namespace kgp
