#include "client/export/kernels.h"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "client/export/numerics.h"

namespace kgp::graph {
namespace {

Tensor FormulaOf(const Expr& formula, const Operands<Tensor>& in) {
  if (formula.empty()) return 0;
  const Tensor a = FormulaOf(formula.argument(0), in);
  const Tensor b = FormulaOf(formula.argument(1), in);
  // clang-format off
  switch (formula.root().fn) {
    case Fn::kNumber:     return formula.root().number;
    case Fn::kC:          return in.c;
    case Fn::kU:          return in.u;
    case Fn::kV:          return in.v;
    case Fn::kY:          return in.y;
    case Fn::kTiny:       return std::numeric_limits<double>::min();
    case Fn::kAdd:        return a + b;
    case Fn::kSub:        return a - b;
    case Fn::kMul:        return a * b;
    case Fn::kDiv:        return a / b;
    case Fn::kNeg:        return -a;
    case Fn::kMulAdd:     return (a * b) + FormulaOf(formula.argument(2), in);
    case Fn::kSquare:     return Square(a);
    case Fn::kSqrt:       return Sqrt(a);
    case Fn::kAbs:        return Abs(a);
    case Fn::kSign:       return Sign(a);
    case Fn::kMin:        return Min(a, b);
    case Fn::kMax:        return Max(a, b);
    case Fn::kDecay:      return Exp(-a);
    case Fn::kExp:        return Exp(a);
    case Fn::kExpm1:      return Expm1(a);
    case Fn::kLog1p:      return Log1p(a);
    case Fn::kTanh:       return Tanh(a);
    case Fn::kPower:      return Pow(a, b);
    case Fn::kIsEqual:    return AsNumber(Equal(a, b));
    case Fn::kIsLess:     return AsNumber(a < b);
    case Fn::kUnlessZero: return Where(Equal(a, 0), 0, b);
  }
  // clang-format on
  std::abort();
}

// Inside a body, tensors have an entry for each of `features`.
struct KernelScope {
  Pairs pairs;
  const Rows* like;
  std::optional<std::vector<uint32_t>> features;

  Graph& graph() const { return pairs.left.columns.graph(); }

  Tensor InBody(Tensor all) const {
    if (!features || features->size() == like->features()) return all;
    return Take(all, graph().Places(*features), -2);
  }

  template <typename Value>
  Tensor PerFeature(Value value) const {
    std::vector<double> values;
    if (features) std::ranges::transform(*features, std::back_inserter(values), value);
    if (std::ranges::min(values) == std::ranges::max(values)) return values.front();
    return graph().Numbers(values, {std::ssize(values), 1});
  }

  // 1 for a category, and otherwise 0.
  Tensor Categories() const {
    return PerFeature([this](size_t feature) { return like->IsCategory(feature) ? 1 : 0; });
  }

  KernelScope Mirrored() const { return {{pairs.right, pairs.left}, like, features}; }
};

Tensor FormValue(Subtree tree, const KernelScope& scope);

// A sum of multiples is taken term by term, each as one product of matrices. So the work for each
// pair and feature is free of hyperparameters, and an ensemble's members share it.
Tensor WeightedSum(Subtree body, std::vector<double> weights, KernelScope scope) {
  const Form& form = FormOf(body.front().op);
  if (form.role == Role::kAdd) {
    const Tensor first = WeightedSum(Argument(body, 0), weights, scope);
    return first + WeightedSum(Argument(body, 1), weights, scope);
  }
  if (form.role == Role::kWeight) {
    const std::span<const float> factors = ConstantsOf(body[1]);
    for (size_t feature = 0; feature < weights.size(); ++feature)
      weights[feature] *= factors[feature % factors.size()];
    return WeightedSum(LastArgument(body), std::move(weights), scope);
  }
  std::vector<uint32_t> features;
  for (uint32_t feature = 0; feature < weights.size(); ++feature) {
    if (form.compares == Compared::kLabels && !scope.like->IsCategory(feature))
      weights[feature] = 0;
    if (weights[feature] != 0) features.push_back(feature);
  }
  if (features.empty()) return 0;
  // Leaving out a few features would save less than the sharing does.
  if (2 * features.size() > weights.size()) features = IndicesIn({0, weights.size()});
  weights = Gather(weights, features);
  scope.features = std::move(features);
  const Tensor ones =
      scope.graph().Numbers(std::vector(weights.size(), 1.0), {std::ssize(weights), 1});
  const Tensor terms = FormValue(body, scope);
  const bool reads_rows = std::ranges::any_of(body, [](const Node& node) {
    const Primitive& primitive = PrimitiveOf(node.op);
    return primitive.is_form && primitive.signature.arity == 0 &&
           primitive.form->compares != Compared::kObservations;
  });
  return MatMul(scope.graph().Numbers(weights, {1, std::ssize(weights)}),
                reads_rows && !terms.is_plain() ? terms : terms * ones);
}

Tensor ComparisonValue(const Form& form, const KernelScope& scope) {
  const Tensor left = scope.InBody(scope.pairs.left.columns);
  const Tensor right = scope.InBody(scope.pairs.right.columns);
  if (form.compares == Compared::kObservations)
    return FormulaOf(form.value, {.u = scope.pairs.same_observation, .v = 1});
  if (!scope.features)
    return FormulaOf(form.value, {.u = Least(AsNumber(Equal(left, right)), -2), .v = 1});
  const Tensor value = FormulaOf(form.value, {.u = left, .v = right});
  return form.compares == Compared::kLabels ? value * scope.Categories() : value;
}

// A warp reads the left rows.
Tensor FormValue(Subtree tree, const KernelScope& scope) {
  const Node& node = tree.front();
  if (node.op == Op::kConstant) return node.value;
  if (node.op == Op::kPerFeature)
    return scope.PerFeature([&node](size_t feature) { return node.per_feature[feature]; });
  const Form& form = FormOf(node.op);
  const size_t first = HasHyperparameter(node.op) ? 1 : 0;
  const auto argument = [&](size_t position) {
    return position < form.signature.arity ? FormValue(Argument(tree, position), scope) : 0;
  };
  const Side& left = scope.pairs.left;
  const Tensor c = first > 0 ? argument(0) : 0;
  switch (form.role) {
    case Role::kValue:
      return Where(0 < scope.Categories(), scope.InBody(left.ranks), scope.InBody(left.columns));
    case Role::kRank:
      return scope.InBody(left.ranks);
    case Role::kOverFeatures:
      return WeightedSum(LastArgument(tree), std::vector(scope.like->features(), 1.0), scope);
    case Role::kWarpFunction:
      return FormulaOf(form.value, {.u = (first > 0 ? c : 1) * argument(first)});
    case Role::kPairing:
      return FormulaOf(form.value,
                       {.u = argument(0), .v = FormValue(Argument(tree, 0), scope.Mirrored())});
    case Role::kSame:
      return ComparisonValue(form, scope);
    case Role::kWeight:
    case Role::kShift:
    case Role::kAdd:
    case Role::kProduct:
    case Role::kMix:
    case Role::kBend:
      return FormulaOf(form.stable.empty() ? form.value : form.stable,
                       {.c = c, .u = argument(first), .v = argument(first + 1)});
  }
  std::abort();
}

}  // namespace

Tensor KernelOf(Subtree kernel, const Pairs& pairs, const Rows& like) {
  return FormValue(kernel, {pairs, &like});
}

}  // namespace kgp::graph
