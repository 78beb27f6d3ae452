#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <onnx/onnx_pb.h>

#include "client/export/graph.h"

namespace kgp {

// In the shape, -1 stands for a number of rows, which `rows` names.
void DescribeValue(onnx::ValueInfoProto& value, const std::string& name,
                   onnx::TensorProto::DataType type, const graph::Shape& shape,
                   const std::string& rows = "rows");

onnx::AttributeProto& AddAttribute(onnx::NodeProto& node, const std::string& name,
                                   onnx::AttributeProto::AttributeType type);

// Appends to an ONNX graph, in operator set 13. Each function gives the name of what it made.
class OnnxNodes {
 public:
  static constexpr int kOperatorSet = 13;

  // Each name that it makes begins with `prefix`.
  OnnxNodes(onnx::GraphProto& graph, std::string prefix)
      : graph_(&graph), prefix_(std::move(prefix)) {}

  std::string NewName() { return prefix_ + std::to_string(names_++); }

  onnx::NodeProto& AddNode(std::string_view op, const std::vector<std::string>& inputs);
  std::string Apply(std::string_view op, const std::vector<std::string>& inputs) {
    return AddNode(op, inputs).output(0);
  }
  // With settings as a Step has them.
  std::string Apply(graph::Operator op, std::vector<std::string> inputs,
                    const graph::Shape& settings = {});

  std::string Constant(graph::Element element, const graph::Shape& shape, std::string_view bytes);
  std::string Integers(const std::vector<int64_t>& values);
  std::string Numbers(const std::vector<double>& values);
  std::string Texts(const std::vector<std::string>& values);

 private:
  onnx::GraphProto* graph_;
  std::string prefix_;
  size_t names_ = 0;
};

}  // namespace kgp
