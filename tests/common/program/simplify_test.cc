#include "common/program/simplify.h"

#include <bit>

#include <gmock/gmock.h>

#include "common/eval/scalar_walk.h"
#include "common/program/print.h"
#include "tests/support/fixtures.h"

namespace kgp {
namespace {

TEST(SimplifyTest, NeedlessZipsGo) {
  EXPECT_EQ(PrintProgram(Simplify(Parsed("(reduce (zip (zip x x0) x) (sub a b))"))),
            "(reduce (zip x x0) (sub a b))");
  EXPECT_EQ(PrintProgram(Simplify(Parsed("(reduce (zip x0 (zip x x)) b)"))), "(reduce x0 b)");
}

TEST(SimplifyTest, NoBitOfTheValueChanges) {
  const Rows rows = RandomRows(2, 3, 1);
  const auto bits = [&rows](const Program& program) {
    return std::bit_cast<uint32_t>(Walk(program, RowAt(rows, 0), RowAt(rows, 1)));
  };
  for (const Program& program : RandomMeasures(2000, 3)) {
    ASSERT_EQ(bits(Simplify(program)), bits(program)) << PrintProgram(program);
  }
}

}  // namespace
}  // namespace kgp
