#include "common/grammar/generation.h"

#include <algorithm>

namespace kgp {
namespace {

class TreeBuilder {
 public:
  TreeBuilder(const Grammar& grammar, size_t leaf_depth, Growth growth, Random& random)
      : grammar_(grammar),
        leaf_depth_(std::min(leaf_depth, grammar.max_depth)),
        growth_(growth),
        random_(random) {}

  Op ChooseOp(const Slot& slot) {
    leaves_.clear();
    functions_.clear();
    for (const Op op : grammar_.ops) {
      if (Suits(op, slot)) (SignatureOf(op).arity == 0 ? leaves_ : functions_).push_back(op);
    }
    if (slot.depth >= leaf_depth_ || functions_.empty()) return random_.Pick(leaves_);
    if (growth_ == Growth::kGrow)
      functions_.insert(functions_.end(), leaves_.begin(), leaves_.end());
    return random_.Pick(functions_);
  }

  // Appends `op` and random arguments for it.
  void Append(Op op, const Slot& slot, Program& tree) {
    tree.push_back(RandomNode(op, random_));
    for (size_t argument = 0; argument < SignatureOf(op).arity; ++argument) {
      const Slot below = ArgumentSlot(slot, op, argument);
      Append(ChooseOp(below), below, tree);
    }
  }

 private:
  const Grammar& grammar_;
  size_t leaf_depth_;
  Growth growth_;
  Random& random_;
  std::vector<Op> leaves_;
  std::vector<Op> functions_;
};

}  // namespace

Node RandomNode(Op op, Random& random) {
  constexpr size_t kSteps = 1000;
  if (op != Op::kConstant) return {op};
  return {op, static_cast<float>(random.Below(kSteps + 1)) / kSteps};
}

Program RandomSubtree(const Grammar& grammar, const Slot& slot, size_t depth, Growth growth,
                      Random& random) {
  TreeBuilder builder(grammar, slot.depth + depth, growth, random);
  Program subtree;
  builder.Append(builder.ChooseOp(slot), slot, subtree);
  return subtree;
}

Program RandomProgram(const Grammar& grammar, size_t depth, Growth growth, Random& random) {
  Program program;
  TreeBuilder(grammar, depth, growth, random).Append(grammar.root, Slot{}, program);
  return program;
}

std::vector<Program> RampedHalfAndHalf(const Grammar& grammar, size_t count, size_t min_depth,
                                       size_t max_depth, Random& random) {
  std::vector<Program> programs;
  programs.reserve(count);
  for (size_t index = 0; index < count; ++index) {
    const size_t depth = min_depth + ((index / 2) % (max_depth - min_depth + 1));
    const Growth growth = index % 2 == 0 ? Growth::kFull : Growth::kGrow;
    programs.push_back(RandomProgram(grammar, depth, growth, random));
  }
  return programs;
}

}  // namespace kgp
