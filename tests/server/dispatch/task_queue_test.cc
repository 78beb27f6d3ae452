#include "server/dispatch/task_queue.h"

#include <algorithm>

#include "server/jobs/fit_job.h"
#include "server/jobs/width_job.h"
#include "tests/support/fixtures.h"
#include "tests/support/matchers.h"

namespace kgp {
namespace {

using std::chrono::seconds;
constexpr size_t kMebibyte = size_t{1} << 20;

Time AtSecond(int second) { return Time(seconds(second)); }

WorkerProfile Numbered(uint64_t id) { return {.id = id, .name = std::to_string(id)}; }

v1::TaskResult Answer(const v1::Task& task) {
  v1::TaskResult result;
  result.set_id(task.id());
  for (int width = 0; width < task.width().widths_size(); ++width)
    result.mutable_width()->add_squared_errors(1);
  return result;
}

class TaskQueueTest : public testing::Test {
 protected:
  // The tasks' shard is named after the run.
  void Add(const std::string& run, size_t tasks = 2) {
    queue.Add(run, std::make_shared<WidthJob>(run, std::vector<Fold>(tasks, {{0, 1}})),
              [this](const JobOutcome& outcome) { outcomes.push_back(outcome); });
  }

  // Two tasks on each of the shards.
  void AddFit(const std::string& run, const std::vector<RankedShard>& shards) {
    queue.Add(run, std::make_shared<FitJob>(std::vector(2, Parsed("(ridge 1 same)")), shards),
              nullptr);
  }

  // With no task, the id is zero.
  v1::Task Lease(const WorkerProfile& worker = {}, int second = 0) {
    return queue.Lease(worker, AtSecond(second)).value_or(v1::Task());
  }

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
  EXPECT_EQ(Lease().inputs(0), "second");
}

TEST_F(TaskQueueTest, RunsTakeTurns) {
  for (const char* run : {"large", "large", "small"}) Add(run);
  std::string order;
  for (int turn = 0; turn < 6; ++turn) order += Lease().inputs(0).front();
  EXPECT_EQ(order, "lslsll");
}

TEST_F(TaskQueueTest, ACancelledRunIsForgotten) {
  Add("first");
  Add("second");
  const v1::Task leased = Lease();
  queue.Cancel("first");
  queue.Release(leased.id());
  EXPECT_EQ(Lease().inputs(0), "second");
  EXPECT_THAT(outcomes, testing::IsEmpty());
}

TEST_F(TaskQueueTest, RunsShareTimeAndNotTurns) {
  Add("large", 100);
  Add("small", 100);
  std::map<std::string, int> spent;
  for (int second = 0; second < 100;) {
    const v1::Task task = Lease({}, second);
    const int length = task.inputs(0) == "large" ? 10 : 1;
    spent[task.inputs(0)] += length;
    queue.Complete(Answer(task), "", AtSecond(second += length));
  }
  EXPECT_EQ(spent["large"], 50);
  EXPECT_EQ(spent["small"], 50);

  // A newcomer takes its share from now on, and nothing for the past.
  Add("new", 100);
  std::string order;
  for (int second = 100; second < 106; ++second) {
    const v1::Task task = Lease({}, second);
    order += task.inputs(0).front();
    queue.Complete(Answer(task), "", AtSecond(second + 1));
  }
  EXPECT_EQ(std::ranges::count(order, 'n'), 2);
}

TEST_F(TaskQueueTest, ARunKeepsItsAccountWhileItHasNoJob) {
  Add("bred", 1);
  Add("other", 100);
  queue.Complete(Answer(Lease({}, 0)), "", AtSecond(10));
  ASSERT_EQ(outcomes.size(), 1U);
  Add("bred", 1);
  for (int second = 10; second < 19; ++second) {
    const v1::Task task = Lease({}, second);
    ASSERT_EQ(task.inputs(0), "other");
    queue.Complete(Answer(task), "", AtSecond(second + 1));
  }
}

TEST_F(TaskQueueTest, ALeaseLastsWhileItIsRenewedAndALateResultStillCounts) {
  Add("run", 1);
  const v1::Task first = Lease(Numbered(1));
  queue.Renew(1, first.id(), AtSecond(9));
  queue.Renew(2, first.id(), AtSecond(15));
  EXPECT_THAT(queue.Review(AtSecond(18)), testing::IsEmpty());
  EXPECT_EQ(Lease(Numbered(2), 18).id(), 0U);

  EXPECT_THAT(queue.Review(AtSecond(19)), testing::ElementsAre("1"));
  EXPECT_EQ(Lease(Numbered(1), 19).id(), 0U);
  const v1::Task second = Lease(Numbered(2), 19);
  ASSERT_NE(second.id(), 0U);
  EXPECT_TRUE(queue.Complete(Answer(first), "", AtSecond(20)));
  EXPECT_FALSE(queue.Complete(Answer(second), "", AtSecond(21)));
  EXPECT_EQ(outcomes.size(), 1U);
}

TEST_F(TaskQueueTest, ASlowWorkersTaskIsDoubledOnce) {
  Add("run");
  Lease(Numbered(1));
  queue.Complete(Answer(Lease(Numbered(2))), "", AtSecond(1));
  queue.Review(AtSecond(4));
  EXPECT_EQ(Lease(Numbered(2), 4).id(), 0U);
  queue.Review(AtSecond(5));
  const v1::Task copy = Lease(Numbered(2), 5);
  queue.Review(AtSecond(9));
  EXPECT_EQ(Lease(Numbered(3), 9).id(), 0U);
  EXPECT_TRUE(queue.Complete(Answer(copy), "", AtSecond(9)));
}

TEST_F(TaskQueueTest, NewReleasedAndSlowTasksAreOffersUnlessTheirRunIsPaused) {
  Add("run", 1);
  EXPECT_TRUE(queue.HasOffers());
  const v1::Task task = Lease();
  EXPECT_FALSE(queue.HasOffers());
  queue.Release(task.id());
  EXPECT_TRUE(queue.HasOffers());
  const v1::Task slow = Lease({.id = 1});
  queue.Renew(1, slow.id(), AtSecond(30));
  queue.Review(AtSecond(31));
  EXPECT_TRUE(queue.HasOffers());
  queue.Pause("run", true);
  EXPECT_FALSE(queue.HasOffers());
}

TEST_F(TaskQueueTest, ATaskThatKillsWorkersRunsAloneAndThenFailsOnlyItsRun) {
  Add("killer", 1);
  for (int loss = 0; loss < TaskQueue::kLossesToSuspect; ++loss) queue.Lose(Lease().id());
  const v1::Task trial = Lease(Numbered(1));
  Add("other", 1);
  EXPECT_EQ(Lease(Numbered(1)).id(), 0U);
  const v1::Task bystander = Lease(Numbered(2));
  queue.Lose(trial.id());
  EXPECT_EQ(Lease(Numbered(2)).id(), 0U);

  for (int loss = 1; loss < TaskQueue::kLossesAloneToFail; ++loss) {
    EXPECT_THAT(outcomes, testing::IsEmpty());
    queue.Lose(Lease(Numbered(3)).id());
  }
  EXPECT_TRUE(queue.Complete(Answer(bystander), ""));
  ASSERT_EQ(outcomes.size(), 2U);
  EXPECT_THAT(outcomes[0].status, FailsWith("lost with 5 workers, and the last 3 had no other"));
  EXPECT_THAT(outcomes[1].status, IsOk());
}

TEST_F(TaskQueueTest, HandingBackIsNeverHeldAgainstATask) {
  Add("run", 1);
  for (int time = 0; time < 20; ++time) queue.Release(Lease().id());
  EXPECT_NE(Lease().id(), 0U);
  EXPECT_THAT(outcomes, testing::IsEmpty());
}

TEST_F(TaskQueueTest, AWorkerGetsOnlyWhatFitsItsMemory) {
  // 128 MiB of matrix, and 8 besides.
  AddFit("large", {{"cell", 4096}});
  EXPECT_EQ(queue.LeastMemoryNeeded("large"), 136 * kMebibyte);
  EXPECT_EQ(Lease({.id = 1, .memory_bytes = 135 * kMebibyte}).id(), 0U);

  const WorkerProfile worker{.id = 2, .memory_bytes = 150 * kMebibyte};
  const v1::Task large = Lease(worker);
  EXPECT_EQ(large.memory_bytes(), 136 * kMebibyte);
  Add("small", 10);
  EXPECT_EQ(Lease(worker).inputs(0), "small");
  EXPECT_EQ(Lease(worker).id(), 0U);

  // Its memory is taken until it ends, even if nobody wants the answer.
  queue.Cancel("large");
  EXPECT_EQ(Lease(worker).id(), 0U);
  queue.Release(large.id());
  EXPECT_EQ(Lease(worker).inputs(0), "small");
}

TEST_F(TaskQueueTest, AWorkerThatOvercommitsTakesATooLargeTaskByItself) {
  AddFit("large", {{"cell", 4096}});
  Add("small");
  const WorkerProfile worker{.id = 1, .memory_bytes = 50 * kMebibyte, .overcommits = true};
  EXPECT_EQ(Lease(worker).inputs(0), "cell");
  EXPECT_EQ(Lease(worker).id(), 0U);
}

TEST_F(TaskQueueTest, SmallTasksDoNotKeepALargeOneOut) {
  const WorkerProfile worker{.id = 1, .memory_bytes = 140 * kMebibyte};
  Add("small", 10);
  const v1::Task small = Lease(worker);
  AddFit("large", {{"cell", 4096}});
  EXPECT_EQ(Lease(worker).id(), 0U);
  queue.Complete(Answer(small), "", AtSecond(1));
  EXPECT_EQ(Lease(worker).inputs(0), "cell");
}

TEST_F(TaskQueueTest, AWorkerGetsAShardThatItHasOrElseOneThatNobodyHasBegun) {
  AddFit("run", {{"a", 1}, {"b", 1}, {"c", 1}});
  const WorkerProfile has_c{.id = 1, .cached_shards = {"c"}};
  std::string order;
  for (const WorkerProfile& worker :
       {has_c, WorkerProfile{2}, WorkerProfile{3}, has_c, has_c, has_c}) {
    order += Lease(worker).inputs(0);
  }
  EXPECT_EQ(order, "cabcab");
}

TEST_F(TaskQueueTest, WorkersOnOneHostShareItsMemory) {
  // Eight tasks of 1.7 GiB.
  AddFit("run", std::vector<RankedShard>(4, {"a", 15'000}));
  const auto worker = [](uint64_t id, uint64_t host, size_t host_mib) {
    WorkerProfile profile = Numbered(id);
    profile.memory_bytes = 2400 * kMebibyte;
    profile.host = host;
    profile.host_memory_bytes = host_mib * kMebibyte;
    return profile;
  };
  const v1::Task first = Lease(worker(1, 1, 4800));
  EXPECT_NE(Lease(worker(2, 1, 4800)).id(), 0U);
  EXPECT_EQ(Lease(worker(3, 1, 4800)).id(), 0U);
  queue.Release(first.id());
  EXPECT_NE(Lease(worker(3, 1, 4800)).id(), 0U);
  // What one worker could do alone, it still does.
  EXPECT_NE(Lease(worker(4, 2, 1000)).id(), 0U);
  EXPECT_EQ(Lease(worker(5, 2, 1000)).id(), 0U);
  queue.Review(AtSecond(60));
  EXPECT_NE(Lease(worker(5, 2, 1000), 60).id(), 0U);
}

}  // namespace
}  // namespace kgp
