#include "common/spec/written_program.h"

#include <cmath>

#include "common/estimators/registry.h"
#include "common/estimators/relatives.h"
#include "common/expr/ensemble.h"
#include "common/expr/parse.h"
#include "common/measure/head.h"

namespace kgp {
namespace {

std::string_view PredictorOf(const Member& member) {
  return EstimatorOf(member.program).traits().name;
}

absl::Status CheckMembers(const Program& program, std::string_view predictor) {
  const std::vector<Member> members = MembersOf(program);
  if (members.size() > kMaxMembers)
    return BadInput("an ensemble may have at most {} members", kMaxMembers);
  const Estimator* named = FindEstimator(predictor);
  for (const Member& member : members) {
    if (named == nullptr || !AreRelatives(EstimatorOf(member.program), *named))
      return BadInput("the program has {}, but the predictor is {}", PredictorOf(member),
                      predictor);
    KGP_RETURN_IF_ERROR(EstimatorOf(member.program).Check(member.program));
  }
  return absl::OkStatus();
}

absl::StatusOr<Program> Directly(const Program& program) {
  if (TypeOf(program) != Type::kNumber && program.front().op != Op::kDirect) {
    return BadInput("the program has {}, but the predictor is direct", NameOf(program.front()));
  }
  Program direct = WithHead(Op::kDirect, WithoutHead(program));
  KGP_RETURN_IF_ERROR(CheckProgram(direct));
  return direct;
}

// Takes a program that is not direct.
absl::StatusOr<Program> UnderKernel(const Program& program, std::string_view name) {
  KGP_ASSIGN_OR_RETURN(const Op kernel, SmoothingKernelNamed(name));
  if (IsPredictor(program)) {
    if (kernel == Op::kLogistic) return program;
    return BadInput("the kernel {} weighs only a measure, under the predictor average", name);
  }
  if (TypeOf(program) == Type::kNumber) {
    Program headed = WithHead(kernel, program);
    KGP_RETURN_IF_ERROR(CheckProgram(headed));
    return headed;
  }
  if (name.empty() || HeadOf(program) == kernel)
    return WithHead(HeadOf(program), WithoutHead(program));
  return BadInput("the program has {}, but the kernel is {}", NameOf(program.front()), name);
}

}  // namespace

std::string OwnPredictor(std::string_view text) {
  const absl::StatusOr<Program> program = ParseProgram(text);
  if (program.ok() && IsDirect(*program)) return "direct";
  if (!program.ok() || !IsPredictor(*program)) return "average";
  return std::string(PredictorOf(MembersOf(*program).front()));
}

std::string OwnKernel(std::string_view text) {
  const absl::StatusOr<Program> program = ParseProgram(text);
  const bool may_name_one = program.ok() && !IsDirect(*program);
  return std::string(PrimitiveOf(may_name_one ? HeadOf(*program) : Op::kLogistic).name);
}

absl::StatusOr<Program> WrittenProgram(std::string_view text, std::string_view predictor,
                                       std::string_view kernel) {
  KGP_ASSIGN_OR_RETURN(Program program, ParseSubtree(text));
  if (predictor == "direct") return Directly(program);
  const Type type = TypeOf(program);
  if (IsDirect(program) || (type == Type::kHeaded && predictor != "average")) {
    KGP_RETURN_IF_ERROR(CheckProgram(program));
    return BadInput("the program takes the predictor {}, but the predictor is {}",
                    IsDirect(program) ? "direct" : "average", predictor);
  }
  const Estimator* estimator = FindEstimator(predictor);
  if (estimator != nullptr && (type == Type::kNumber || type == Type::kDistance)) {
    KGP_ASSIGN_OR_RETURN(program, estimator->Around(program));
  }
  KGP_RETURN_IF_ERROR(CheckProgram(program));
  if (IsPredictor(program)) KGP_RETURN_IF_ERROR(CheckMembers(program, predictor));
  return UnderKernel(program, kernel);
}

}  // namespace kgp
