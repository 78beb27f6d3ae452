#include "common/program/simplify.h"

#include "common/program/list_source.h"

namespace kgp {
namespace {

Node RowOf(Side side) { return {side == Side::kQuery ? Op::kQueryRow : Op::kReferenceRow}; }

}  // namespace

Program Simplify(const Program& program) {
  Program simple;
  for (size_t index = 0; index < program.size();) {
    if (program[index].op != Op::kZip) {
      simple.push_back(program[index++]);
      continue;
    }
    const Subtree list = SubtreeAt(program, index);
    const ListSource source = SourceOf(list);
    if (source.holds_pairs) simple.push_back({Op::kZip});
    simple.push_back(RowOf(source.first));
    if (source.holds_pairs) simple.push_back(RowOf(source.second));
    index += list.size();
  }
  return simple;
}

}  // namespace kgp
