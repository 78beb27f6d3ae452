#include "common/expr/print.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace kgp {

std::string PrintProgram(Subtree tree) {
  const Node& root = tree.front();
  if (root.op == Op::kConstant) return fmt::format("{}", root.value);
  if (root.op == Op::kPerFeature) return fmt::format("[{}]", fmt::join(root.per_feature, " "));
  const Primitive& primitive = PrimitiveOf(root.op);
  std::string text = NameOf(root);
  if (primitive.signature.arity == 0) return text;
  for (size_t argument = 0; argument < primitive.signature.arity; ++argument) {
    text += ' ' + PrintProgram(Argument(tree, argument));
  }
  return '(' + text + ')';
}

std::string PrintProgramWrapped(Subtree tree, size_t indent, size_t width) {
  const Primitive& primitive = PrimitiveOf(tree.front().op);
  const std::string margin(indent, ' ');
  std::string line = margin + PrintProgram(tree);
  if (line.size() <= width || primitive.signature.arity == 0) return line;
  std::string text = fmt::format("{}({}", margin, primitive.name);
  for (size_t argument = 0; argument < primitive.signature.arity; ++argument) {
    const Subtree below = Argument(tree, argument);
    if (argument == 0 && primitive.signature.arguments[0] != Type::kNumber &&
        (SignatureOf(below.front().op).arity == 0 || below.front().op == Op::kZip)) {
      text += ' ' + PrintProgram(below);
    } else {
      // Each level may add a closing bracket to the line.
      text += '\n' + PrintProgramWrapped(below, indent + 2, width > 0 ? width - 1 : 0);
    }
  }
  return text + ')';
}

}  // namespace kgp
