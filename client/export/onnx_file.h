#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/export/model_graph.h"

namespace kgp {

struct OnnxOptions {
  // Each of these two adds outputs, and needs a graph with intervals.
  std::optional<double> level;
  std::vector<double> quantiles;
  std::optional<std::string> warning;
};

// The bytes of an ONNX model (docs/export.md). Fails if there would be too many for the format.
absl::StatusOr<std::string> OnnxFile(const v1::Model& model, const ModelGraph& graph,
                                     const OnnxOptions& options);

}  // namespace kgp
