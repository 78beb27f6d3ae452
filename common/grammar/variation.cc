#include "common/grammar/variation.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "common/grammar/generation.h"

namespace kgp {
namespace {

// Picks a node below the root that `is_allowed` accepts, if there is one.
template <typename Predicate>
std::optional<size_t> PickCut(const Program& program, double inner_node_bias, Random& random,
                              Predicate is_allowed) {
  std::vector<size_t> inner;
  std::vector<size_t> leaves;
  for (size_t index = 1; index < program.size(); ++index) {
    if (!is_allowed(index)) continue;
    (SignatureOf(program[index].op).arity > 0 ? inner : leaves).push_back(index);
  }
  if (inner.empty() && leaves.empty()) return std::nullopt;
  const bool cut_inner = leaves.empty() || (!inner.empty() && random.Chance(inner_node_bias));
  return random.Pick(cut_inner ? inner : leaves);
}

}  // namespace

Program Crossover(const Program& receiver, const Program& donor, const Grammar& grammar,
                  double inner_node_bias, Random& random) {
  const auto cut = PickCut(receiver, inner_node_bias, random, [](size_t) { return true; });
  if (!cut) return receiver;
  const Slot slot = SlotsOf(receiver)[*cut];
  const std::vector<Slot> donor_slots = SlotsOf(donor);
  const auto graft = PickCut(donor, inner_node_bias, random, [&](size_t index) {
    // A subtree's variables are in scope anywhere that as many bodies enclose.
    return donor_slots[index].type == slot.type && donor_slots[index].scope <= slot.scope &&
           slot.depth + Depth(SubtreeAt(donor, index)) <= grammar.max_depth;
  });
  return graft ? ReplaceSubtree(receiver, *cut, SubtreeAt(donor, *graft)) : receiver;
}

Program SubtreeMutation(const Program& parent, const Grammar& grammar, size_t max_depth,
                        Random& random) {
  const size_t cut = 1 + random.Below(parent.size() - 1);
  const size_t depth = 1 + random.Below(max_depth);
  return ReplaceSubtree(parent, cut,
                        RandomSubtree(grammar, SlotsOf(parent)[cut], depth, Growth::kGrow, random));
}

Program PointMutation(const Program& parent, const Grammar& grammar, double rate, Random& random) {
  const std::vector<Slot> slots = SlotsOf(parent);
  Program child = parent;
  std::vector<Op> choices;
  for (size_t index = 1; index < child.size(); ++index) {
    if (!random.Chance(rate)) continue;
    const Op old = child[index].op;
    choices.clear();
    std::ranges::copy_if(grammar.ops, std::back_inserter(choices), [&](Op op) {
      // One constant may become another.
      return (op != old || op == Op::kConstant) && SignatureOf(op) == SignatureOf(old) &&
             Suits(op, slots[index]);
    });
    if (!choices.empty()) child[index] = RandomNode(random.Pick(choices), random);
  }
  return child;
}

}  // namespace kgp
