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
  EXPECT_THAT(error_after([](auto& task) { task.mutable_width()->mutable_fold()->set_end(11); }),
              HasSubstr("outside the shard"));
}

TEST(ExecutionTest, TuningRefusesWhatDoesNotSuitItsShard) {
  const auto error_of = [](std::string_view program, uint32_t block_rows) {
    v1::Task task;
    *task.mutable_tune()->mutable_program() = ProgramToProto(Parsed(program));
    task.mutable_tune()->add_block_rows(block_rows);
    return Execute(task, {0, WithRanks(RandomRows(10, 2, 1))}).error();
  };
  using testing::HasSubstr;
  EXPECT_EQ(error_of("(ridge 1 same)", 10), "");
  EXPECT_THAT(error_of("(ridge 1 same)", 11), HasSubstr("outside the shard"));
  EXPECT_THAT(error_of(kManhattan, 10), HasSubstr("needs one predictor"));
  EXPECT_THAT(error_of("(average 1)", 10), HasSubstr("cannot be tuned"));
  EXPECT_THAT(error_of("(ridge 1 (each (gain [1 2 3] same)))", 10), HasSubstr("3 values"));
}

TEST(ExecutionTest, ADistanceWithNoConstantIsScoredAsItIs) {
  v1::Task task;
  *task.mutable_tune()->mutable_program() = ProgramToProto(Parsed("(average (sum (gap value)))"));
  task.mutable_tune()->add_block_rows(50);
  EXPECT_THAT(Execute(task, {0, WithRanks(RandomRows(50, 2, 1))}).tune().nmse(),
              testing::AllOf(testing::Gt(0), testing::Lt(1)));
}

}  // namespace
}  // namespace kgp
