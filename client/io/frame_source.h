#pragma once

#include <memory>

#include "client/io/frame.h"
#include "client/io/table_source.h"

namespace kgp {

// Believes the frame's types. A value becomes text only where a label or a message is made of it.
std::unique_ptr<TableSource> FrameSourceOf(std::shared_ptr<const Frame> frame,
                                           const std::string& path, const FileOptions& options);

}  // namespace kgp
