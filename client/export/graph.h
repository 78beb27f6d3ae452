// A computation on tensors, built once and then written for ONNX Runtime or for NumPy. Numbers are
// doubles, and shapes broadcast as in both.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kgp::graph {

using Shape = std::vector<int64_t>;

// With the values of ONNX's TensorProto.DataType.
enum class Element : uint8_t { kFloat = 1, kInt32 = 6, kInt64 = 7, kDouble = 11 };

// Each has the name and the meaning of ONNX's operator. A comment gives a step's settings.
// clang-format off
#define KGP_OPERATORS(X) \
  X(Add) X(Sub) X(Mul) X(Div) X(Pow) X(Min) X(Max) X(MatMul) \
  X(Neg) X(Abs) X(Sign) X(Floor) X(Sqrt) X(Exp) X(Log) X(Tanh) X(Sin) \
  X(Equal) X(Less) X(LessOrEqual) X(And) X(Or) X(Not) X(Where) \
  /* The axis. A reduction keeps it, with a length of 1. */ \
  X(Gather) X(GatherElements) X(Concat) X(ReduceSum) X(ReduceMin) X(ReduceMax) \
  /* The axis and a count. It gives the places of the smallest, and the earlier among equals. */ \
  X(TopK) \
  /* The Element; the new axes' places; the axes' new order; the shape, where 0 keeps a length. */ \
  X(Cast) X(Unsqueeze) X(Transpose) X(Reshape) \
  /* These two are no operators. The Element and then the shape; the Input. */ \
  X(Constant) X(Input)
// clang-format on

enum class Operator : uint8_t {
#define KGP_ENUMERATOR(name) k##name,
  KGP_OPERATORS(KGP_ENUMERATOR)
#undef KGP_ENUMERATOR
};

std::string_view NameOf(Operator op);

enum class Input : uint8_t {
  // [rows, columns], as InputColumn describes them.
  kTable,
  // [1]: the share that an interval covers.
  kLevel,
  // [quantiles]: their probabilities.
  kProbabilities,
};

struct Step {
  Operator op;
  // Earlier steps' numbers.
  std::vector<uint32_t> arguments;
  std::vector<int64_t> settings;
  // A constant's elements, row-major and little-endian.
  std::string bytes;

  // NOLINTNEXTLINE(modernize-use-nullptr): it takes the comparison's own 0 for a pointer.
  auto operator<=>(const Step&) const = default;
};

class Graph;

// A step's result, or a plain number, which needs no graph. A plain condition is 1 or 0.
class Tensor {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor): a number stands in a formula as itself.
  Tensor(double number = 0) : number_(number) {}
  Tensor(Graph& graph, uint32_t step) : graph_(&graph), step_(step) {}

  bool is_plain() const { return graph_ == nullptr; }
  bool Is(double number) const { return is_plain() && number_ == number; }
  double number() const { return number_; }
  Graph& graph() const { return *graph_; }
  uint32_t step() const { return step_; }

 private:
  Graph* graph_ = nullptr;
  uint32_t step_ = 0;
  double number_ = 0;
};

// A step that is asked for twice is made once. Tensors point to their graph, so it stays in place.
class Graph {
 public:
  Graph() = default;
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  Tensor Read(Input input) { return Add({Operator::kInput, {}, {static_cast<int64_t>(input)}}); }
  Tensor Apply(Operator op, std::span<const Tensor> arguments, std::vector<int64_t> settings = {});

  // With no shape, these four have one axis. Floats are stored as such, and read as doubles.
  Tensor Numbers(std::span<const double> values, const Shape& shape = {});
  Tensor Floats(std::span<const float> values, const Shape& shape = {});
  Tensor Places(std::span<const uint32_t> values, const Shape& shape = {});
  Tensor Conditions(const std::vector<bool>& values, const Shape& shape = {});

  size_t size() const { return steps_.size(); }
  const Step& step(uint32_t number) const { return *steps_[number]; }

  // The steps that these results need, in an order in which they can run.
  std::vector<uint32_t> StepsFor(std::span<const Tensor> results) const;

 private:
  Tensor Add(Step step);
  template <typename Number>
  Tensor Constant(Element element, std::span<const Number> values, const Shape& shape);

  std::map<Step, uint32_t> numbers_;
  std::vector<const Step*> steps_;
};

}  // namespace kgp::graph
