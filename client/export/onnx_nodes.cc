#include "client/export/onnx_nodes.h"

namespace kgp {
namespace {

template <typename Number>
std::string_view BytesOf(const std::vector<Number>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Number)};
}

}  // namespace

void DescribeValue(onnx::ValueInfoProto& value, const std::string& name,
                   onnx::TensorProto::DataType type, const graph::Shape& shape,
                   const std::string& rows) {
  value.set_name(name);
  onnx::TypeProto::Tensor& tensor = *value.mutable_type()->mutable_tensor_type();
  tensor.set_elem_type(type);
  for (const int64_t length : shape) {
    onnx::TensorShapeProto::Dimension& axis = *tensor.mutable_shape()->add_dim();
    length < 0 ? axis.set_dim_param(rows) : axis.set_dim_value(length);
  }
}

onnx::AttributeProto& AddAttribute(onnx::NodeProto& node, const std::string& name,
                                   onnx::AttributeProto::AttributeType type) {
  onnx::AttributeProto& attribute = *node.add_attribute();
  attribute.set_name(name);
  attribute.set_type(type);
  return attribute;
}

onnx::NodeProto& OnnxNodes::AddNode(std::string_view op, const std::vector<std::string>& inputs) {
  onnx::NodeProto& node = *graph_->add_node();
  node.set_op_type(std::string(op));
  for (const std::string& input : inputs) node.add_input(input);
  node.add_output(NewName());
  return node;
}

std::string OnnxNodes::Apply(graph::Operator op, std::vector<std::string> inputs,
                             const graph::Shape& settings) {
  using enum graph::Operator;
  if (op == kReduceSum || op == kUnsqueeze || op == kReshape) inputs.push_back(Integers(settings));
  if (op == kTopK) inputs.push_back(Integers({settings[1]}));
  onnx::NodeProto& node = AddNode(NameOf(op), inputs);
  const auto set = [&node](const std::string& name, int64_t value) {
    AddAttribute(node, name, onnx::AttributeProto::INT).set_i(value);
  };
  if (op == kGather || op == kGatherElements || op == kConcat || op == kTopK)
    set("axis", settings[0]);
  if (op == kCast) set("to", settings[0]);
  if (op == kReduceMin || op == kReduceMax || op == kTranspose) {
    AddAttribute(node, op == kTranspose ? "perm" : "axes", onnx::AttributeProto::INTS)
        .mutable_ints()
        ->Add(settings.begin(), settings.end());
  }
  if (op == kTopK) {
    set("largest", 0);
    node.add_output(NewName());
  }
  return *node.output().rbegin();
}

std::string OnnxNodes::Constant(graph::Element element, const graph::Shape& shape,
                                std::string_view bytes) {
  onnx::TensorProto& tensor = *graph_->add_initializer();
  tensor.set_name(NewName());
  tensor.set_data_type(static_cast<int>(element));
  tensor.mutable_dims()->Add(shape.begin(), shape.end());
  tensor.set_raw_data(bytes.data(), bytes.size());
  return tensor.name();
}

std::string OnnxNodes::Integers(const std::vector<int64_t>& values) {
  return Constant(graph::Element::kInt64, {std::ssize(values)}, BytesOf(values));
}

std::string OnnxNodes::Numbers(const std::vector<double>& values) {
  return Constant(graph::Element::kDouble, {std::ssize(values)}, BytesOf(values));
}

std::string OnnxNodes::Texts(const std::vector<std::string>& values) {
  onnx::TensorProto& tensor = *graph_->add_initializer();
  tensor.set_name(NewName());
  tensor.set_data_type(onnx::TensorProto::STRING);
  tensor.add_dims(std::ssize(values));
  for (const std::string& value : values) tensor.add_string_data(value);
  return tensor.name();
}

}  // namespace kgp
