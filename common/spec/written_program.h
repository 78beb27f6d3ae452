// What --measure and --predictor make together.
#pragma once

#include <string>
#include <string_view>

#include "common/base/status.h"
#include "common/program/program.h"

namespace kgp {

// The predictor that a written program names. For any other text it is "average".
std::string OwnPredictor(std::string_view text);

// The text as a whole program under `predictor`. A measure under "average" stays as it is, and a
// measure or a distance otherwise gets the predictor put around it.
absl::StatusOr<Program> WrittenProgram(std::string_view text, std::string_view predictor);

}  // namespace kgp
