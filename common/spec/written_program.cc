#include "common/spec/written_program.h"

#include "common/program/blend.h"
#include "common/program/parse.h"

namespace kgp {
namespace {

constexpr float kSlopePenalty = 0.01F;

std::string_view NameOf(const Member& member) {
  return PrimitiveOf(member.program.front().op).name;
}

absl::Status CheckMembers(const Program& program, std::string_view predictor) {
  const std::vector<Member> members = MembersOf(program);
  if (members.size() > kMaxMembers)
    return BadInput("a blend may have at most {} members", kMaxMembers);
  for (const Member& member : members) {
    if (NameOf(member) != predictor)
      return BadInput("the program has {}, but the predictor is {}", NameOf(member), predictor);
  }
  return absl::OkStatus();
}

}  // namespace

std::string OwnPredictor(std::string_view text) {
  const absl::StatusOr<Program> program = ParseProgram(text);
  if (!program.ok() || !IsPredictor(*program)) return "average";
  return std::string(NameOf(MembersOf(*program).front()));
}

absl::StatusOr<Program> WrittenProgram(std::string_view text, std::string_view predictor) {
  KGP_ASSIGN_OR_RETURN(Program program, ParseSubtree(text));
  const Type type = TypeOf(program);
  if (type == Type::kNumber || type == Type::kDistance) {
    if (predictor == "ridge") {
      return BadInput(
          "ridge takes only a kernel, and this is a {}. Use --predictor average or local-linear",
          type == Type::kNumber ? "measure" : "distance");
    }
    if (predictor == "local-linear") {
      program.insert(program.begin(), {{Op::kLocalLinear}, {Op::kConstant, kSlopePenalty}});
    } else if (type == Type::kDistance) {
      program.insert(program.begin(), {Op::kAverage});
    }
  }
  KGP_RETURN_IF_ERROR(CheckProgram(program));
  if (IsPredictor(program)) KGP_RETURN_IF_ERROR(CheckMembers(program, predictor));
  return program;
}

}  // namespace kgp
