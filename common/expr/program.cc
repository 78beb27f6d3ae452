#include "common/expr/program.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "common/base/text.h"

namespace kgp {
namespace {

// Pushes the slots of a node's arguments, so that the first is on top.
void OpenArguments(const Slot& slot, Op op, std::vector<Slot>& open) {
  for (size_t argument = SignatureOf(op).arity; argument-- > 0;) {
    open.push_back(ArgumentSlot(slot, op, argument));
  }
}

Slot RootSlot(const Program& program) {
  const Type type = program.empty() ? Type::kNumber : TypeOf(program);
  return {type == Type::kPredictor || type == Type::kHeaded ? type : Type::kNumber};
}

std::string_view TypeName(Type type) {
  constexpr std::array kNames = {"number",
                                 "list",
                                 "warp",
                                 "distance",
                                 "kernel",
                                 "predictor",
                                 "measure or distance",
                                 "constant of at least 0",
                                 "constant from 0 to 1",
                                 "constant",
                                 "boolean",
                                 "whole program",
                                 "whole number from 1 to 10"};
  static_assert(kMaxDegree == 10);
  return kNames[static_cast<size_t>(type)];
}

std::string NodeName(const Node& node) {
  if (node.op == Op::kConstant) return "a constant";
  return node.op == Op::kPerFeature ? "a per-feature constant" : Quoted(NameOf(node));
}

bool IsInDomain(float value, Type domain) {
  if (domain == Type::kDegree)
    return value >= 1 && value <= kMaxDegree && value == std::round(value);
  return value >= 0 && (domain == Type::kScale || value <= 1);
}

absl::Status CheckType(const Node& node, Type needed) {
  const std::span<const float> constants = ConstantsOf(node);
  if (node.op == Op::kPerFeature && constants.empty())
    return BadInput("a per-feature constant is empty");
  const bool has_domain =
      needed == Type::kScale || needed == Type::kShare || needed == Type::kDegree;
  const bool takes_constant = has_domain || needed == Type::kFactor;
  for (const float value : constants) {
    if (!std::isfinite(value)) return BadInput("a constant is not finite");
    if (has_domain && !IsInDomain(value, needed)) {
      return BadInput("{} stands where a {} is needed", value, TypeName(needed));
    }
  }
  const Type given = SignatureOf(node.op).result;
  if (given == needed || (takes_constant && !constants.empty()) ||
      (needed == Type::kNearness && (given == Type::kNumber || given == Type::kDistance))) {
    return absl::OkStatus();
  }
  return BadInput("{} gives a {} where a {} is needed", NodeName(node), TypeName(given),
                  TypeName(needed));
}

absl::Status CheckNode(const Node& node, const Slot& slot) {
  const Primitive& primitive = PrimitiveOf(node.op);
  if (slot.depth > kMaxProgramDepth) {
    return BadInput("the program is deeper than the limit of {}", kMaxProgramDepth);
  }
  if (slot.depth == 0 && primitive.signature.result == Type::kKernel) {
    return BadInput("a kernel needs its predictor: write (ridge NOISE KERNEL) or (svm C KERNEL)");
  }
  KGP_RETURN_IF_ERROR(CheckType(node, slot.type));
  if (primitive.is_variable && slot.scope == 0) {
    return BadInput(
        "{} has a value only inside the body of a reduce, mapcar, filter, sum, each or total",
        NodeName(node));
  }
  if (primitive.is_variable && primitive.is_numbered &&
      (node.number == 0 || node.number >= slot.scope)) {
    return BadInput("{} names no enclosing body, since it stands inside {}", NodeName(node),
                    slot.scope == 1 ? "one alone" : std::to_string(slot.scope));
  }
  if (primitive.signature.has_body && !IsHigherOrder(node.op) && slot.scope > 0) {
    return BadInput("{} cannot stand inside another's body", NodeName(node));
  }
  return absl::OkStatus();
}

// A measure reads two rows as lists, and a direct program reads one row's features.
absl::Status CheckReading(const Program& program) {
  const Op root = program.front().op;
  if (root == Op::kDirect && ReadsLists(program)) {
    return BadInput("a direct program reads the features f0, f1 and so on, and no list");
  }
  const auto feature = std::ranges::find(program, Op::kFeature, &Node::op);
  if (feature == program.end() || root == Op::kDirect ||
      (TypeOf(program) == Type::kNumber && !ReadsLists(program))) {
    return absl::OkStatus();
  }
  return BadInput("{} belongs to standard GP, and cannot stand in a measure", NodeName(*feature));
}

// No table could suit such a program, and the wire form has one length for all.
absl::Status CheckEqualLengths(const Program& program) {
  const auto first = std::ranges::find(program, Op::kPerFeature, &Node::op);
  for (const Node& node : program) {
    if (node.op == Op::kPerFeature && node.per_feature.size() != first->per_feature.size()) {
      return BadInput("one per-feature constant has {}, and another has {}",
                      Counted(first->per_feature.size(), "value"), node.per_feature.size());
    }
  }
  return absl::OkStatus();
}

}  // namespace

std::string NameOf(const Node& node) {
  const Primitive& primitive = PrimitiveOf(node.op);
  return std::string(primitive.name) + (primitive.is_numbered ? std::to_string(node.number) : "");
}

std::span<const float> ConstantsOf(const Node& node) {
  return node.op == Op::kConstant ? std::span(&node.value, 1) : std::span(node.per_feature);
}

std::span<float> ConstantsOf(Node& node) {
  return node.op == Op::kConstant ? std::span(&node.value, 1) : std::span(node.per_feature);
}

Slot ArgumentSlot(const Slot& parent, Op op, size_t argument) {
  const Signature& signature = SignatureOf(op);
  const bool is_body = signature.has_body && argument + 1 == signature.arity;
  return {signature.arguments[argument], parent.depth + 1, parent.scope + (is_body ? 1 : 0)};
}

absl::Status CheckProgram(const Program& program) {
  const size_t head = RootSlot(program).type == Type::kHeaded ? 1 : 0;
  if (program.size() - head > kMaxProgramNodes) {
    return BadInput("the program has more than the limit of {}", Counted(kMaxProgramNodes, "node"));
  }
  std::vector<Slot> open = {RootSlot(program)};
  size_t constants = 0;
  for (const Node& node : program) {
    constants += ConstantsOf(node).size();
    if (constants > kMaxProgramConstants) {
      return BadInput("the program has more than the limit of {}",
                      Counted(kMaxProgramConstants, "constant"));
    }
    if (open.empty()) return BadInput("nodes follow the end of the program");
    const Slot slot = open.back();
    open.pop_back();
    KGP_RETURN_IF_ERROR(CheckNode(node, slot));
    OpenArguments(slot, node.op, open);
  }
  if (!open.empty()) return BadInput("the program is incomplete");
  KGP_RETURN_IF_ERROR(CheckReading(program));
  const auto predicts_numbers = [](const Node& node) {
    return SignatureOf(node.op).result == Type::kPredictor && node.op != Op::kBlend &&
           !PrimitiveOf(node.op).classifies;
  };
  if (PredictsClasses(program) && std::ranges::any_of(program, predicts_numbers))
    return BadInput("an ensemble cannot mix classes with numbers");
  return CheckEqualLengths(program);
}

absl::Status CheckFeatureCount(const Program& program, size_t features) {
  for (const Node& node : program) {
    if (node.op == Op::kPerFeature && node.per_feature.size() != features) {
      return BadInput("a per-feature constant has {} for {}",
                      Counted(node.per_feature.size(), "value"), Counted(features, "feature"));
    }
    if (node.op == Op::kFeature && node.number >= features) {
      return BadInput("there is no {}: with {}, the last is f{}", NameOf(node),
                      Counted(features, "feature"), features - 1);
    }
  }
  return absl::OkStatus();
}

Subtree SubtreeAt(Subtree tree, size_t root) {
  size_t end = root;
  for (size_t missing = 1; missing > 0; ++end) {
    missing = missing - 1 + SignatureOf(tree[end].op).arity;
  }
  return tree.subspan(root, end - root);
}

Subtree Argument(Subtree tree, size_t argument) {
  size_t root = 1;
  for (; argument > 0; --argument) root += SubtreeAt(tree, root).size();
  return SubtreeAt(tree, root);
}

Subtree LastArgument(Subtree tree) {
  return Argument(tree, SignatureOf(tree.front().op).arity - 1);
}

size_t Size(Subtree tree) {
  size_t size = tree.size();
  for (const Node& node : tree)
    size += node.per_feature.size() - std::ranges::count(node.per_feature, 0.0F);
  return size;
}

size_t Depth(Subtree tree) {
  size_t depth = 0;
  for (size_t argument = 0; argument < SignatureOf(tree.front().op).arity; ++argument) {
    depth = std::max(depth, 1 + Depth(Argument(tree, argument)));
  }
  return depth;
}

std::vector<Slot> SlotsOf(const Program& program) {
  std::vector<Slot> slots;
  slots.reserve(program.size());
  std::vector<Slot> open = {RootSlot(program)};
  for (const Node& node : program) {
    slots.push_back(open.back());
    open.pop_back();
    OpenArguments(slots.back(), node.op, open);
  }
  return slots;
}

Program ReplaceSubtree(const Program& program, size_t root, Subtree replacement) {
  const Subtree before = Subtree(program).first(root);
  const Subtree after = Subtree(program).subspan(root + SubtreeAt(program, root).size());
  Program result;
  result.reserve(before.size() + replacement.size() + after.size());
  for (const Subtree part : {before, replacement, after}) {
    result.insert(result.end(), part.begin(), part.end());
  }
  return result;
}

}  // namespace kgp
