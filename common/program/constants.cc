#include "common/program/constants.h"

#include <string>

#include <fast_float/fast_float.h>

namespace kgp {

std::vector<double> FlattenConstants(const Program& program) {
  std::vector<double> constants;
  for (const Node& node : program) {
    for (const float value : ConstantsOf(node)) constants.push_back(value);
  }
  return constants;
}

Program WithConstants(Program program, std::span<const double> constants, int digits) {
  auto next = constants.begin();
  for (Node& node : program) {
    for (float& value : ConstantsOf(node)) {
      const std::string text = fmt::format("{:.{}g}", *next++, digits);
      fast_float::from_chars(text.data(), text.data() + text.size(), value);
    }
  }
  return program;
}

IndexedTree::IndexedTree(const Program& program) {
  const std::vector<Slot> slots = SlotsOf(program);
  size_t constants = 0;
  for (size_t node = 0; node < program.size(); ++node) {
    Entry entry{.op = program[node].op,
                .arguments = {},
                .first_constant = constants,
                .is_in_body = slots[node].scope > 0};
    for (size_t position = 0, next = node + 1; position < SignatureOf(entry.op).arity; ++position) {
      entry.arguments[position] = next;
      next += SubtreeAt(program, next).size();
    }
    entries_.push_back(entry);
    constants += ConstantsOf(program[node]).size();
  }
}

}  // namespace kgp
