#include "worker/execution.h"

#include <gmock/gmock.h>

#include "common/program/wire.h"
#include "tests/support/fixtures.h"

namespace kgp {
namespace {

TEST(ExecutionTest, ASenselessTaskGetsAnErrorWithItsId) {
  const Shard shard{0, RandomRows(10, 2, 1)};
  v1::Task good;
  good.set_id(7);
  *good.mutable_smooth()->add_programs() = ProgramToProto(Parsed(kManhattan));
  *good.mutable_smooth()->mutable_queries() = RowsToProto(RandomRows(3, 2, 2));
  EXPECT_EQ(Execute(good, shard).smooth().weights_size(), 3);

  const auto error_after = [&](auto damage) {
    v1::Task task = good;
    damage(task);
    const v1::TaskResult result = Execute(task, shard);
    EXPECT_EQ(result.id(), 7U);
    return result.error();
  };
  using testing::HasSubstr;
  EXPECT_THAT(error_after([](auto& task) { task.clear_kind(); }), HasSubstr("kind of task"));
  EXPECT_THAT(error_after([](auto& task) { task.mutable_smooth()->add_programs(); }),
              HasSubstr("incomplete"));
  EXPECT_THAT(error_after([](auto& task) { task.mutable_smooth()->add_query_rows(1); }),
              HasSubstr("only some queries"));
  EXPECT_THAT(error_after([](auto& task) {
                *task.mutable_smooth()->mutable_queries() = RowsToProto(RandomRows(3, 1, 2));
              }),
              HasSubstr("differ in their features"));
  EXPECT_THAT(error_after([](auto& task) { task.mutable_width()->set_fold_end(11); }),
              HasSubstr("outside the shard"));
}

}  // namespace
}  // namespace kgp
