#pragma once

#include "client/io/arrow_abi.h"
#include "client/io/frame.h"

namespace kgp {

// Reads a stream of record batches to its end. The caller still releases the stream.
absl::StatusOr<Frame> FrameOfArrowStream(ArrowArrayStream& stream);

}  // namespace kgp
