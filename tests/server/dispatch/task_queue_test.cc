#include "server/dispatch/task_queue.h"

#include "server/dispatch/width_job.h"
#include "tests/support/matchers.h"

namespace kgp {
namespace {

v1::TaskResult Answer(const v1::Task& task) {
  v1::TaskResult result;
  result.set_id(task.id());
  result.mutable_width()->mutable_squared_errors()->Resize(task.width().widths_size(), 1);
  return result;
}

class TaskQueueTest : public testing::Test {
 protected:
  // A job of two tasks.
  void Add(const std::string& run) {
    queue.Add(run, std::make_shared<WidthJob>(run, std::vector<Fold>{{{0, 1}}, {{1, 2}}}),
              [this](const JobOutcome& outcome) { outcomes.push_back(outcome); });
  }

  v1::Task Lease() { return queue.Lease().value_or(v1::Task()); }

  TaskQueue queue;
  std::vector<JobOutcome> outcomes;
};

TEST_F(TaskQueueTest, AReleasedTaskIsReissuedAndLateResultsAreHarmless) {
  Add("run");
  const v1::Task lost = Lease();
  const v1::Task second = Lease();
  EXPECT_FALSE(queue.Lease());
  queue.Release(lost.id());
  const v1::Task again = Lease();
  EXPECT_EQ(again.width().DebugString(), lost.width().DebugString());

  EXPECT_FALSE(queue.Complete(Answer(lost), "late"));
  EXPECT_FALSE(queue.Complete(Answer(second), "AVX2"));
  EXPECT_FALSE(queue.Complete(Answer(second), "repeated"));
  EXPECT_TRUE(queue.Complete(Answer(again), "SSE4"));
  ASSERT_EQ(outcomes.size(), 1U);
  EXPECT_THAT(outcomes[0].status, IsOk());
  EXPECT_THAT(outcomes[0].instruction_sets, testing::ElementsAre("AVX2", "SSE4"));
}

TEST_F(TaskQueueTest, ABadResultEndsItsOwnJobOnly) {
  Add("first");
  Add("second");
  v1::TaskResult bad = Answer(Lease());
  bad.mutable_width()->clear_squared_errors();
  queue.Complete(bad, "AVX2");
  ASSERT_EQ(outcomes.size(), 1U);
  EXPECT_THAT(outcomes[0].status, FailsWith("a worker's result is invalid"));
  EXPECT_EQ(Lease().shard(), "second");
}

TEST_F(TaskQueueTest, RunsTakeTurns) {
  for (const char* run : {"large", "large", "small"}) Add(run);
  std::string order;
  for (int turn = 0; turn < 6; ++turn) order += Lease().shard().front();
  EXPECT_EQ(order, "lslsll");
}

TEST_F(TaskQueueTest, ACancelledRunIsForgotten) {
  Add("first");
  Add("second");
  const v1::Task leased = Lease();
  queue.Cancel("first");
  queue.Release(leased.id());
  EXPECT_EQ(Lease().shard(), "second");
  EXPECT_THAT(outcomes, testing::IsEmpty());
}

}  // namespace
}  // namespace kgp
