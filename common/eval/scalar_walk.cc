#include "common/eval/scalar_walk.h"

#include <algorithm>
#include <vector>

#include "common/eval/flush_denormals.h"

namespace kgp {
namespace {

struct List {
  std::vector<float> firsts;
  // The same as `firsts`, unless the list holds pairs.
  std::vector<float> seconds;
  bool holds_pairs = false;
};

struct Variables {
  float a = 0;
  float b = 0;
  float acc = 0;
  size_t feature = 0;
};

struct Walker {
  std::span<const float> query;
  std::span<const float> reference;
  Arithmetic arithmetic;

  List ListOf(Subtree tree) const {
    if (tree.front().op != Op::kZip) {
      const std::span<const float> row = tree.front().op == Op::kQueryRow ? query : reference;
      return {{row.begin(), row.end()}, {row.begin(), row.end()}};
    }
    List left = ListOf(Argument(tree, 0));
    const List right = ListOf(Argument(tree, 1));
    if (left.holds_pairs || right.holds_pairs) return left;
    return {left.firsts, right.firsts, true};
  }

  float Reduce(const List& list, Subtree body) const {
    float acc = 0;
    for (size_t index = 0; index < std::min(list.firsts.size(), list.seconds.size()); ++index) {
      acc = NumberOf(body, {list.firsts[index], list.seconds[index], acc, index});
    }
    return acc;
  }

  float NumberOf(Subtree tree, const Variables& variables) const {
    const Node& node = tree.front();
    switch (node.op) {
      case Op::kConstant:
        return node.value;
      case Op::kPerFeature:
        return node.per_feature[variables.feature];
      case Op::kFirst:
        return variables.a;
      case Op::kSecond:
        return variables.b;
      case Op::kAccumulator:
        return variables.acc;
      case Op::kReduce:
        return Reduce(ListOf(Argument(tree, 0)), Argument(tree, 1));
      default:
        const float u = NumberOf(Argument(tree, 0), variables);
        const bool is_unary = SignatureOf(node.op).arity == 1;
        return arithmetic(node.op, u, is_unary ? u : NumberOf(Argument(tree, 1), variables));
    }
  }
};

}  // namespace

float ScalarArithmetic(Op op, float u, float v) {
  const FlushDenormals flush;
  return PrimitiveOf(op).meaning(u, v);
}

float Walk(const Program& program, std::span<const float> query, std::span<const float> reference,
           Arithmetic arithmetic) {
  return Walker{query, reference, arithmetic}.NumberOf(program, {});
}

}  // namespace kgp
