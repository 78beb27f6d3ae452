#include "common/tasks/execution.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>

#include <gmock/gmock.h>

#include "common/data/limits.h"
#include "common/data/sampling.h"
#include "common/expr/wire.h"
#include "common/measure/euclidean.h"
#include "common/spec/spec.h"
#include "tests/support/fixtures.h"
#include "tests/support/tasks.h"

namespace kgp {
namespace {

TEST(ExecutionTest, ASenselessTaskGetsAnErrorWithItsId) {
  const Shard shard{0, RandomRows(10, 2, 1)};
  v1::Task good;
  good.set_id(7);
  *good.mutable_smooth()->add_programs() = ProgramToProto(Parsed(kManhattan));
  *good.mutable_smooth()->mutable_queries() = RowsToProto(RandomRows(3, 2, 2));
  EXPECT_EQ(ExecuteOn(good, shard).smooth().weights_size(), 3);

  const auto error_after = [&](auto damage) {
    v1::Task task = good;
    damage(task);
    const v1::TaskResult result = ExecuteOn(task, shard);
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
  const auto error_of = [](std::string_view program) {
    v1::Task task;
    *task.mutable_tune()->mutable_program() = ProgramToProto(Parsed(program));
    task.mutable_tune()->set_block_rows(10);

    return ExecuteOn(task, {0, WithRanks(RandomRows(10, 2, 1))}).error();
  };
  using testing::HasSubstr;
  EXPECT_EQ(error_of("(ridge 1 same)"), "");

  EXPECT_THAT(error_of(kManhattan), HasSubstr("needs one predictor"));
  EXPECT_THAT(error_of("(average 1)"), HasSubstr("cannot be tuned"));
  EXPECT_THAT(error_of("(ridge 1 (each (gain [1 2 3] same)))"), HasSubstr("3 values"));
}

TEST(ExecutionTest, SmoothingIsBoundedInProgramsAndSums) {
  const auto result_of = [](size_t programs, size_t queries) {
    v1::Task task;
    *task.mutable_smooth()->mutable_queries() = RowsToProto(RandomRows(queries, 1, 2));
    for (size_t program = 0; program < programs; ++program)
      *task.mutable_smooth()->add_programs() = ProgramToProto(Parsed("1"));
    return ExecuteOn(task, {0, RandomRows(2, 1, 1)});
  };
  const v1::TaskResult largest = result_of(1000, 170);
  EXPECT_EQ(largest.smooth().weights_size(), 170'000);
  EXPECT_LT(largest.ByteSizeLong(), size_t{4} << 20);
  using testing::HasSubstr;
  EXPECT_THAT(result_of(0, 1).error(), HasSubstr("the number of programs is 0"));
  EXPECT_THAT(result_of(1001, 1).error(), HasSubstr("the number of programs is 1001"));
  EXPECT_THAT(result_of(1000, 171).error(), HasSubstr("programs times queries is 171000"));
}

TEST(ExecutionTest, WidthsMustBeFewAndPositive) {
  const auto error_of = [](const std::vector<double>& widths, size_t rows = kWidthSearchRows) {
    v1::Task task;
    task.mutable_width()->mutable_fold()->set_end(1);
    task.mutable_width()->mutable_widths()->Add(widths.begin(), widths.end());
    return ExecuteOn(task, {0, RandomRows(rows, 1, 1)}).error();
  };
  using testing::HasSubstr;
  EXPECT_EQ(error_of(BaselineWidths()), "");
  for (const double width : std::initializer_list<double>{0, -1, 1e-300, 1e300, INFINITY, NAN})
    EXPECT_THAT(error_of({1, width}), HasSubstr("a width is")) << width;
  EXPECT_THAT(error_of({}), HasSubstr("the number of widths is 0"));
  EXPECT_THAT(error_of(std::vector(4001, 1.0)), HasSubstr("the number of widths is 4001"));
  EXPECT_THAT(error_of({1}, kWidthSearchRows + 1), HasSubstr("the shard is 6001 by 1"));
}

TEST(ExecutionTest, ADirectProgramThatOverflowsIsCountedAndPredictsTheMean) {
  Rows rows(2, 1);
  rows.column(0)[1] = 100;
  std::ranges::copy(std::array{3, 4}, rows.targets().begin());
  v1::Task task;
  *task.mutable_direct()->add_programs() = ProgramToProto(Parsed("(exp f0)"));
  const v1::DirectResult result = ExecuteOn(task, {0, rows}).direct();
  EXPECT_THAT(result.failures(), testing::ElementsAre(1));
  EXPECT_THAT(result.squared_errors(), testing::ElementsAre(4 + 16));
  *task.mutable_direct()->add_programs() = ProgramToProto(Parsed(kManhattan));
  EXPECT_THAT(ExecuteOn(task, {0, rows}).error(), testing::HasSubstr("needs direct programs"));
}

TEST(ExecutionTest, FoldsMustBeFewAndApart) {
  const auto result_of = [](const std::vector<Range>& folds) {
    v1::Task task;
    *task.mutable_validate()->mutable_program() = ProgramToProto(Parsed("(ridge 1 same)"));
    for (const Range& rows : folds) *task.mutable_validate()->add_folds() = FoldToProto({rows});
    return ExecuteOn(task, {0, WithRanks(RandomRows(40, 1, 1))});
  };
  using testing::HasSubstr;
  EXPECT_EQ(result_of({{2, 5}, {5, 9}}).validate().predictions_size(), 7);
  EXPECT_THAT(result_of({{2, 5}, {4, 9}}).error(), HasSubstr("overlap"));
  EXPECT_THAT(result_of({{2, 2}}).error(), HasSubstr("a fold is empty"));
  EXPECT_THAT(result_of(Blocks({0, 33}, 1)).error(), HasSubstr("the number of folds is 33"));
}

v1::Task TaskToTune(uint32_t block_rows = 5) {
  v1::Task task;
  task.mutable_tune()->set_block_rows(block_rows);
  *task.mutable_tune()->mutable_program() = ProgramToProto(Parsed("(average (sum (gap value)))"));

  return task;
}

TEST(ExecutionTest, TuningTakesWhatASpecMayAskAndNoMore) {
  const auto expect = [](bool is_taken, uint32_t evaluations, double size_charge) {
    v1::RunSpec spec;
    spec.mutable_tuning()->set_full_evaluations(evaluations);
    spec.mutable_tuning()->set_size_charge(size_charge);
    EXPECT_EQ(ResolveSpec(spec).ok(), is_taken) << evaluations << ' ' << size_charge;
    v1::Task task = TaskToTune();
    task.mutable_tune()->set_evaluations(evaluations);
    task.mutable_tune()->set_complexity_penalty(size_charge);
    EXPECT_EQ(ExecuteOn(task, {0, WithRanks(RandomRows(5, 1, 1))}).has_tune(), is_taken)
        << evaluations << ' ' << size_charge;
  };
  expect(true, 1, 0);
  expect(true, 10'000, 1000);
  expect(false, 10'001, 0);
  for (const double size_charge : std::initializer_list<double>{-1, 1001, INFINITY, NAN})
    expect(false, 1, size_charge);
}

TEST(ExecutionTest, TuningIsBoundedInBlocksRowsAndFeatures) {
  const auto error_of = [](size_t blocks, size_t rows, size_t features = 1) {
    const auto block = std::make_shared<const Shard>(Shard{0, WithRanks(Rows(rows, features))});
    return Execute(TaskToTune(static_cast<uint32_t>(rows)), TaskInputs(blocks, block)).error();
  };
  using testing::HasSubstr;
  EXPECT_THAT(error_of(0, 2), HasSubstr("the number of inputs is 0"));
  EXPECT_THAT(error_of(33, 2), HasSubstr("the number of inputs is 33"));
  EXPECT_THAT(error_of(1, 4001), HasSubstr("block_rows is 4001"));
  v1::RunSpec spec;
  spec.mutable_tuning()->set_rows(4001);
  EXPECT_FALSE(ResolveSpec(spec).ok());
  EXPECT_EQ(error_of(1, 2, kMaxFeatures), "");
  EXPECT_THAT(error_of(1, 2, kMaxFeatures + 1), HasSubstr("the number of features is 2001"));
}

TEST(ExecutionTest, SeveralInputsAreTunedOnAsOne) {
  const Rows rows = WithRanks(RandomRows(50, 2, 1));
  v1::Task task = TaskToTune(20);
  *task.mutable_tune()->mutable_program() =
      ProgramToProto(Parsed("(ridge 1 (each (gain [1 1] (tent rank))))"));
  task.mutable_tune()->set_evaluations(5);
  const std::vector<std::string> shards = CutIntoShards(rows, 20);
  for (size_t place = 0; place < shards.size(); ++place) task.add_inputs(std::to_string(place));
  const v1::TaskResult result =
      ExecuteFrom(task, [&](const std::string& address) { return shards[std::stoul(address)]; });
  EXPECT_EQ(result.tune().constants_size(), 3);
  EXPECT_EQ(result.DebugString(), ExecuteOn(task, {0, rows}).DebugString());
}

}  // namespace
}  // namespace kgp
