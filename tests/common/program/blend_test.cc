#include "common/program/blend.h"

#include <gmock/gmock.h>

#include "common/program/print.h"
#include "tests/support/fixtures.h"

namespace kgp {
namespace {

TEST(BlendTest, EqualMembersComeBackInOrderWithEqualShares) {
  const std::vector<Program> programs = RandomRidgePrograms(4, 2, 1);
  std::vector<Member> members;
  for (const Program& program : programs) {
    members.push_back({1, program});
    const std::vector<Member> back = MembersOf(Parsed(PrintProgram(BlendOf(members))));
    EXPECT_EQ(ProgramsOf(back), ProgramsOf(members));
    double total = 0;
    for (const Member& member : back) {
      EXPECT_NEAR(member.share, 1.0 / static_cast<double>(members.size()), 0.01);
      total += member.share;
    }
    EXPECT_NEAR(total, 1, 1e-12);
  }
}

}  // namespace
}  // namespace kgp
