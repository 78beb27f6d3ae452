#pragma once

#include <optional>
#include <string>

#include "client/export/model_graph.h"

namespace kgp {

// predictor.py with the graph inside it. Users' text reaches it only as JSON in a string literal.
std::string PythonScript(const v1::Model& model, const ModelGraph& graph,
                         const std::optional<std::string>& warning);

}  // namespace kgp
