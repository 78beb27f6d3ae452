// A data frame between two processes (frame.proto).
#pragma once

#include "client/io/frame.h"

namespace kgp {

absl::Status WriteFrame(const Frame& frame, int descriptor);
absl::StatusOr<Frame> ReadFrame(int descriptor);

}  // namespace kgp
