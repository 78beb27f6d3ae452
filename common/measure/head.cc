#include "common/measure/head.h"

#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/base/text.h"

namespace kgp {

absl::StatusOr<Op> SmoothingKernelNamed(std::string_view name) {
  if (name.empty()) return Op::kLogistic;
  std::vector<std::string_view> names;
  for (const Op kernel : kSmoothingKernels) {
    if (names.emplace_back(PrimitiveOf(kernel).name) == name) return kernel;
  }
  return BadInput("kernel is {}, but must be one of: {}", Quoted(name), fmt::join(names, ", "));
}

Op HeadOf(Subtree program) {
  if (TypeOf(program) == Type::kHeaded) return program.front().op;
  return Mentions(program, Op::kFeature) ? Op::kDirect : Op::kLogistic;
}

Program WithHead(Op head, Subtree number) {
  Program program;
  program.reserve(number.size() + 1);
  if (head != Op::kLogistic) program.push_back({head});
  program.insert(program.end(), number.begin(), number.end());
  return program;
}

std::string_view WhyNoAnswer(Subtree program) {
  const Op head = HeadOf(program);
  if (head == Op::kDirect || TypeOf(program) == Type::kPredictor)
    return "the program overflows or is undefined";
  if (head == Op::kLogistic || head == Op::kGaussian) return "the measure is never finite";
  return "no training row is within the kernel's reach";
}

}  // namespace kgp
