#include "common/eval/lowering.h"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include "common/eval/step_kernels.h"
#include "common/program/list_source.h"

namespace kgp {
namespace {

using ValueId = Plan::ValueId;

Stage operator|(Stage left, Stage right) {
  return static_cast<Stage>(static_cast<unsigned>(left) | static_cast<unsigned>(right));
}

bool Mentions(Subtree tree, Op op) { return std::ranges::find(tree, op, &Node::op) != tree.end(); }

ValueId FeatureOf(Side side) {
  return side == Side::kQuery ? Plan::kQueryFeature : Plan::kReferenceFeature;
}

class Lowerer {
 public:
  Plan Run(const Program& program) && {
    plan_.values = {{Stage::kQuery}, {Stage::kReference}};
    Scope top;
    const ValueId value = ValueOf(program, top);
    if (plan_.values[value].is_kept && StageOf(value) == Stage::kPair) {
      plan_.result = value;
    } else {
      plan_.result = NewValue({.stage = Stage::kPair, .is_kept = true});
      Assign(plan_.result, value, top);
    }
    plan_.tail = std::move(top.steps);
    return std::move(plan_);
  }

 private:
  // A body, or what lies outside all bodies.
  struct Scope {
    ValueId a = 0;
    ValueId b = 0;
    ValueId acc = 0;
    std::vector<Plan::Step> steps;
    std::vector<Plan::FeatureInput> inputs;
    absl::flat_hash_map<std::tuple<Op, ValueId, ValueId>, ValueId> computed;
  };

  Stage StageOf(ValueId value) const { return plan_.values[value].stage; }

  ValueId NewValue(const Plan::Value& value) {
    plan_.values.push_back(value);
    return static_cast<ValueId>(plan_.values.size() - 1);
  }

  ValueId Constant(float number) {
    const auto [entry, is_new] = constants_.try_emplace(std::bit_cast<uint32_t>(number));
    if (is_new) entry->second = NewValue({Stage::kConstant, number});
    return entry->second;
  }

  ValueId Compute(Op op, ValueId u, ValueId v, Scope& scope) {
    const Stage stage = StageOf(u) | StageOf(v);
    if (stage == Stage::kConstant) {
      return Constant(VectorArithmetic(op, plan_.values[u].constant, plan_.values[v].constant));
    }
    if (PrimitiveOf(op).commutes && v < u) std::swap(u, v);
    const auto [entry, is_new] = scope.computed.try_emplace({op, u, v});
    if (is_new) {
      entry->second = NewValue({stage});
      scope.steps.push_back({op, entry->second, u, v});
    }
    return entry->second;
  }

  // Ends a scope by leaving `value` in `target`: in place if the last step made it, else by a copy.
  void Assign(ValueId target, ValueId value, Scope& scope) {
    if (!scope.steps.empty() && scope.steps.back().result == value &&
        StageOf(value) == StageOf(target)) {
      scope.steps.back().result = target;
    } else {
      scope.steps.push_back({Op::kMul, target, value, Constant(1)});
    }
  }

  ValueId Reduce(const ListSource& list, Subtree body) {
    Scope scope{.a = FeatureOf(list.first), .b = FeatureOf(list.second)};
    Stage stage = Stage::kConstant;
    if (Mentions(body, Op::kFirst)) stage = stage | StageOf(scope.a);
    if (Mentions(body, Op::kSecond)) stage = stage | StageOf(scope.b);
    if (Mentions(body, Op::kPerFeature)) stage = stage | Stage::kQuery;
    // A body that reads neither row still needs the number of features, so it cannot be folded.
    if (stage == Stage::kConstant) stage = Stage::kQuery;
    scope.acc = NewValue({.stage = stage, .is_kept = true});
    Assign(scope.acc, ValueOf(body, scope), scope);
    plan_.loops.push_back({std::move(scope.steps), scope.acc, Mentions(body, Op::kAccumulator),
                           std::move(scope.inputs)});
    return scope.acc;
  }

  ValueId ValueOf(Subtree tree, Scope& scope) {
    const Node& node = tree.front();
    switch (node.op) {
      case Op::kConstant:
        return Constant(node.value);
      case Op::kPerFeature:
        scope.inputs.push_back({NewValue({Stage::kQuery}), node.per_feature});
        return scope.inputs.back().value;
      case Op::kFirst:
        return scope.a;
      case Op::kSecond:
        return scope.b;
      case Op::kAccumulator:
        return scope.acc;
      case Op::kReduce:
        return Reduce(SourceOf(Argument(tree, 0)), Argument(tree, 1));
      default:
        const ValueId u = ValueOf(Argument(tree, 0), scope);
        const bool is_unary = SignatureOf(node.op).arity == 1;
        return Compute(node.op, u, is_unary ? u : ValueOf(Argument(tree, 1), scope), scope);
    }
  }

  Plan plan_;
  absl::flat_hash_map<uint32_t, ValueId> constants_;
};

}  // namespace

Plan Lower(const Program& program) { return Lowerer().Run(program); }

}  // namespace kgp
