#include "common/program/blend.h"

#include <cmath>

namespace kgp {

std::vector<Member> MembersOf(Subtree predictor) {
  if (predictor.front().op != Op::kBlend) return {{1, CopyOf(predictor)}};
  const double share = predictor[1].value;
  std::vector<Member> members;
  for (const size_t side : {1, 2}) {
    for (Member& member : MembersOf(Argument(predictor, side))) {
      member.share *= side == 1 ? share : 1 - share;
      members.push_back(std::move(member));
    }
  }
  return members;
}

std::vector<Program> ProgramsOf(const std::vector<Member>& members) {
  std::vector<Program> programs;
  programs.reserve(members.size());
  for (const Member& member : members) programs.push_back(member.program);
  return programs;
}

Program BlendOf(const std::vector<Member>& members) {
  double rest = 0;
  for (const Member& member : members) rest += member.share;
  Program blend;
  for (const Member& member : members) {
    if (&member != &members.back()) {
      const auto share = static_cast<float>(std::round(100 * member.share / rest) / 100);
      blend.insert(blend.end(), {{Op::kBlend}, {Op::kConstant, share}});
    }
    blend.insert(blend.end(), member.program.begin(), member.program.end());
    rest -= member.share;
  }
  return blend;
}

}  // namespace kgp
