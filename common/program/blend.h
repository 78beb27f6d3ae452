// Between (blend SHARE P Q) programs and the predictors that they average.
#pragma once

#include <cstddef>
#include <vector>

#include "common/program/program.h"

namespace kgp {

// Each member costs a fit of its own.
inline constexpr size_t kMaxMembers = 8;

struct Member {
  double share = 1;
  // A predictor that is no blend.
  Program program;
};

// From left to right. The shares sum to 1, and a lone predictor is its own member.
std::vector<Member> MembersOf(Subtree predictor);

std::vector<Program> ProgramsOf(const std::vector<Member>& members);

// There is at least one member, and each share is positive. Shares are rounded to two decimals.
Program BlendOf(const std::vector<Member>& members);

}  // namespace kgp
