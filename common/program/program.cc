#include "common/program/program.h"

#include <algorithm>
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

std::string_view TypeName(Type type) { return type == Type::kNumber ? "number" : "list"; }

absl::Status CheckNode(const Node& node, const Slot& slot) {
  const Primitive& primitive = PrimitiveOf(node.op);
  if (slot.depth > kMaxProgramDepth) {
    return BadInput("the program is deeper than the limit of {}", kMaxProgramDepth);
  }
  if (!std::isfinite(node.value)) return BadInput("a constant is not finite");
  if (primitive.signature.result != slot.type) {
    return BadInput("{} gives a {} where a {} is needed",
                    node.op == Op::kConstant ? "a constant" : Quoted(primitive.name),
                    TypeName(primitive.signature.result), TypeName(slot.type));
  }
  if (primitive.is_variable && slot.scope == 0) {
    return BadInput("{} has a value only inside the body of a reduce", Quoted(primitive.name));
  }
  if (primitive.signature.has_body && slot.scope > 0) {
    return BadInput("{} cannot stand inside another's body", Quoted(primitive.name));
  }
  return absl::OkStatus();
}

}  // namespace

Slot ArgumentSlot(const Slot& parent, Op op, size_t argument) {
  const Signature& signature = SignatureOf(op);
  const bool is_body = signature.has_body && argument + 1 == signature.arity;
  return {signature.arguments[argument], parent.depth + 1, parent.scope + (is_body ? 1 : 0)};
}

absl::Status CheckProgram(const Program& program) {
  if (program.size() > kMaxProgramNodes) {
    return BadInput("the program has more than the limit of {}", Counted(kMaxProgramNodes, "node"));
  }
  std::vector<Slot> open = {Slot{}};
  for (const Node& node : program) {
    if (open.empty()) return BadInput("nodes follow the end of the program");
    const Slot slot = open.back();
    open.pop_back();
    KGP_RETURN_IF_ERROR(CheckNode(node, slot));
    OpenArguments(slot, node.op, open);
  }
  return open.empty() ? absl::OkStatus() : BadInput("the program is incomplete");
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
  std::vector<Slot> open = {Slot{}};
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
