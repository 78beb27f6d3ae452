#include "client/export/onnx_file.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "client/export/onnx_nodes.h"
#include "client/io/numbers.h"
#include "client/output/json_line.h"
#include "common/base/text.h"
#include "common/base/version.h"
#include "common/data/classes.h"

namespace kgp {
namespace {

using graph::InputColumn;
using graph::Operator;
using onnx::AttributeProto;
using onnx::TensorProto;

constexpr int kIrVersion = 7;
constexpr std::string_view kMlDomain = "ai.onnx.ml";
constexpr int kMlOperatorSet = 2;
// In a block's largest tensor, so that it stays in the processor's cache.
constexpr size_t kNumbersAtOnce = size_t{1} << 17;

// No column's name begins with it.
std::string PrivatePrefix(const std::vector<InputColumn>& columns) {
  std::string prefix = "kgp/";
  while (
      std::ranges::any_of(columns, [&](const auto& own) { return own.name.starts_with(prefix); }))
    prefix += '/';
  return prefix;
}

std::string_view FormInWords(const InputColumn& column) {
  if (!column.labels.empty()) return "a label, or the empty string for a missing one";
  if (column.is_exposure) return "an exposure of 0 or more";
  if (column.form == v1::Column::FORM_DATE) return "days since 1970-01-01 UTC, or NaN if missing";
  if (column.form == v1::Column::FORM_BOOLEAN) return "1 for true, 0 for false, or NaN if missing";
  if (column.unit == "s") return "seconds, as 52200 for 14:30, or NaN if missing";
  return column.unit == "%" ? "a fraction, as 0.12 for 12%, or NaN if missing"
                            : "a number, or NaN if missing";
}

class OnnxWriter {
 public:
  OnnxWriter(const v1::Model& model, const ModelGraph& graph, const OnnxOptions& options)
      : model_(model),
        graph_(graph),
        options_(options),
        prefix_(PrivatePrefix(graph.columns)),
        outer_(*file_.mutable_graph(), prefix_) {}

  onnx::ModelProto Write() && {
    std::vector<std::string> columns;
    columns.reserve(graph_.columns.size());
    for (const InputColumn& column : graph_.columns)
      columns.push_back(outer_.Apply(Operator::kUnsqueeze, {ReadColumn(column)}, {1}));
    const std::string table = outer_.Apply(Operator::kConcat, columns, {1});
    const std::string rows = outer_.Apply(
        Operator::kGather, {outer_.Apply("Shape", {table}), outer_.Integers({0})}, {0});

    std::vector<ModelGraph::Output> outputs = graph_.outputs;
    std::erase_if(outputs,
                  [this](const ModelGraph::Output& output) { return WidthOf(output.name) == 0; });
    const std::vector<std::string> blocks = Scan(InBlocks(table, rows), outputs);
    for (size_t place = 0; place < outputs.size(); ++place) {
      const std::string& name = outputs[place].name;
      const std::string padded = outer_.Apply(Operator::kReshape, {blocks[place]}, ShapeOf(name));
      AddOutput(name, outer_.Apply("Slice", {padded, outer_.Integers({0}), rows}));
    }
    Describe();
    return std::move(file_);
  }

 private:
  std::vector<std::string> Classes() const { return LabelsOf(model_.schema().target()); }

  // Zero for an output that was not asked for.
  int64_t WidthOf(const std::string& output) const {
    if (output == "quantiles") return std::ssize(options_.quantiles);
    if (output == "probabilities") return std::ssize(Classes());
    return output == "prediction" || options_.level ? 1 : 0;
  }

  graph::Shape ShapeOf(const std::string& output) const {
    if (output == "quantiles" || output == "probabilities") return {-1, WidthOf(output)};
    return {-1};
  }

  bool HasInput(const std::string& name) const {
    return std::ranges::count(file_.graph().input(), name, &onnx::ValueInfoProto::name) > 0;
  }

  // As InputColumn describes it. The model's own codes for a missing value count as one.
  std::string ReadColumn(const InputColumn& column) {
    if (!HasInput(column.name)) {
      onnx::ValueInfoProto& input = *file_.mutable_graph()->add_input();
      DescribeValue(input, column.name,
                    column.labels.empty() ? TensorProto::DOUBLE : TensorProto::STRING, {-1});
      input.set_doc_string(std::string(FormInWords(column)));
    }
    if (!column.labels.empty()) return ReadLabels(column);
    std::string values = column.name;
    if (column.form != v1::Column::FORM_UNSPECIFIED || column.unit == "%") return values;
    for (const std::string& code : model_.spec().table().na()) {
      if (const std::optional<double> number = ParseNumber(code)) {
        const std::string is_gap = outer_.Apply("Equal", {values, outer_.Numbers({*number})});
        values = outer_.Apply("Where", {is_gap, outer_.Numbers({NAN}), values});
      }
    }
    return values;
  }

  std::string ReadLabels(const InputColumn& column) {
    std::map<std::string, int64_t> codes;
    for (const std::string& label : column.labels) codes.emplace(label, codes.size());
    if (const auto gap = codes.find(""); gap != codes.end()) {
      for (const std::string& text : model_.spec().table().na()) codes.emplace(text, gap->second);
    }
    onnx::NodeProto& node = outer_.AddNode("LabelEncoder", {column.name});
    node.set_domain(std::string(kMlDomain));
    AttributeProto& keys = AddAttribute(node, "keys_strings", AttributeProto::STRINGS);
    AttributeProto& values = AddAttribute(node, "values_int64s", AttributeProto::INTS);
    for (const auto& [label, code] : codes) {
      keys.add_strings(label);
      values.add_ints(code);
    }
    AddAttribute(node, "default_int64", AttributeProto::INT).set_i(std::ssize(column.labels));
    return outer_.Apply(Operator::kCast, {node.output(0)}, {TensorProto::DOUBLE});
  }

  // [blocks, rows, columns], so that memory does not grow as the rows times the reference rows.
  // Rows of zeros fill the last block, and make one if the table is empty.
  std::string InBlocks(const std::string& table, const std::string& rows) {
    const auto most =
        static_cast<int64_t>(std::max<size_t>(kNumbersAtOnce / graph_.numbers_per_row, 1));
    const std::string one = outer_.Integers({1});
    const std::string some = outer_.Apply("Max", {rows, one});
    const std::string size = outer_.Apply("Min", {some, outer_.Integers({most})});
    const std::string count =
        outer_.Apply("Add", {outer_.Apply("Div", {outer_.Apply("Sub", {some, one}), size}), one});
    const std::string spare = outer_.Apply("Sub", {outer_.Apply("Mul", {count, size}), rows});
    const std::string pads = outer_.Apply(
        Operator::kConcat, {outer_.Integers({0, 0}), spare, outer_.Integers({0})}, {0});
    const std::string shape = outer_.Apply(
        Operator::kConcat, {count, size, outer_.Integers({std::ssize(graph_.columns)})}, {0});
    return outer_.Apply("Reshape", {outer_.Apply("Pad", {table, pads}), shape});
  }

  // Steps that read no query stay outside the loop, and so run once, when the file is loaded.
  std::vector<std::string> Scan(const std::string& blocks,
                                const std::vector<ModelGraph::Output>& outputs) {
    onnx::GraphProto body;
    body.set_name(prefix_ + "block");
    OnnxNodes inner(body, prefix_ + "block/");
    const std::string table = inner.NewName();
    DescribeValue(*body.add_input(), table, TensorProto::DOUBLE, {-1, std::ssize(graph_.columns)},
                  "block");

    std::vector<graph::Tensor> results(outputs.size());
    std::ranges::transform(outputs, results.begin(), &ModelGraph::Output::value);
    std::vector<std::string> names(graph_.steps->size());
    std::vector<bool> varies(names.size());
    for (const uint32_t number : graph_.steps->StepsFor(results)) {
      const graph::Step& step = graph_.steps->step(number);
      if (step.arguments.empty()) {
        names[number] = NameOfLeaf(step, table);
        varies[number] = names[number] == table;
        continue;
      }
      varies[number] =
          std::ranges::any_of(step.arguments, [&](uint32_t own) { return varies[own]; });
      names[number] = (varies[number] ? inner : outer_)
                          .Apply(step.op, Gather(names, step.arguments), step.settings);
    }
    // Two outputs may be one step, and each needs a name of its own.
    for (const auto& [name, value] : outputs) {
      DescribeValue(*body.add_output(), inner.Apply("Identity", {names[value.step()]}),
                    TensorProto::DOUBLE, {-1, WidthOf(name)}, "block");
    }

    onnx::NodeProto& scan = outer_.AddNode("Scan", {blocks});
    while (scan.output_size() < body.output_size()) scan.add_output(outer_.NewName());
    AddAttribute(scan, "num_scan_inputs", AttributeProto::INT).set_i(1);
    *AddAttribute(scan, "body", AttributeProto::GRAPH).mutable_g() = std::move(body);
    return {scan.output().begin(), scan.output().end()};
  }

  std::string NameOfLeaf(const graph::Step& step, const std::string& table) {
    if (step.op == Operator::kConstant) {
      return outer_.Constant(static_cast<graph::Element>(step.settings.front()),
                             {step.settings.begin() + 1, step.settings.end()}, step.bytes);
    }
    const auto input = static_cast<graph::Input>(step.settings.front());
    if (input == graph::Input::kTable) return table;
    return outer_.Numbers(input == graph::Input::kLevel ? std::vector{options_.level.value_or(0)}
                                                        : options_.quantiles);
  }

  void AddOutput(const std::string& role, std::string values) {
    const auto or_if_nan = [&](double other) {
      return outer_.Apply(
          "Where", {outer_.Apply("Equal", {values, values}), values, outer_.Numbers({other})});
    };
    TensorProto::DataType type = TensorProto::DOUBLE;
    if (role == "unusual") {
      type = TensorProto::BOOL;
      values = outer_.Apply(Operator::kCast, {or_if_nan(1)}, {type});
    } else if (std::vector<std::string> labels = Classes();
               role == "prediction" && !labels.empty()) {
      type = TensorProto::STRING;
      const std::string places = outer_.Apply(
          Operator::kCast, {or_if_nan(static_cast<double>(labels.size()))}, {TensorProto::INT64});
      labels.emplace_back();
      values = outer_.Apply(Operator::kGather, {outer_.Texts(labels), places}, {0});
    }
    std::string name = role;
    while (HasInput(name)) name += '_';
    outer_.AddNode("Identity", {values}).set_output(0, name);
    DescribeValue(*file_.mutable_graph()->add_output(), name, type, ShapeOf(role));
  }

  void Describe() {
    file_.set_ir_version(kIrVersion);
    file_.add_opset_import()->set_version(OnnxNodes::kOperatorSet);
    onnx::OperatorSetIdProto& ml = *file_.add_opset_import();
    ml.set_domain(std::string(kMlDomain));
    ml.set_version(kMlOperatorSet);
    file_.set_producer_name("kgp");
    file_.set_producer_version(Version());
    file_.mutable_graph()->set_name("kgp");
    file_.set_doc_string(
        fmt::format("A kgp model. It holds {}.{}", graph_.Holdings(),
                    options_.warning ? " Warning: " + *options_.warning + "." : ""));
    Json inputs = Json::object();
    for (const onnx::ValueInfoProto& input : file_.graph().input())
      inputs[input.name()] = input.doc_string();
    const Json facts = {{"target", model_.schema().target().name()},
                        {"inputs", inputs},
                        {"classes", Classes()},
                        {"interval", JsonOrNull(options_.level)},
                        {"quantiles", options_.quantiles},
                        {"training_rows", graph_.training_rows},
                        {"prototypes", graph_.prototypes}};
    for (const auto& fact : facts.items()) {
      onnx::StringStringEntryProto& entry = *file_.add_metadata_props();
      entry.set_key(fact.key());
      entry.set_value(fact.value().dump());
    }
  }

  const v1::Model& model_;
  const ModelGraph& graph_;
  const OnnxOptions& options_;
  std::string prefix_;
  onnx::ModelProto file_;
  OnnxNodes outer_;
};

}  // namespace

absl::StatusOr<std::string> OnnxFile(const v1::Model& model, const ModelGraph& graph,
                                     const OnnxOptions& options) {
  for (const InputColumn& column : graph.columns) {
    if (column.name.empty()) return BadInput("a column has no name, and an ONNX input needs one");
  }
  const onnx::ModelProto file = OnnxWriter(model, graph, options).Write();
  if (const size_t bytes = file.ByteSizeLong(); bytes > std::numeric_limits<int>::max()) {
    return BadInput(
        "its ONNX file would take {}, and the format's limit is 2 GiB. Export a compact model of "
        "it",
        Mebibytes(bytes));
  }
  return file.SerializeAsString();
}

}  // namespace kgp
