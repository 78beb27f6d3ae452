#include "server/service/run.h"

#include <set>

#include <gmock/gmock.h>

#include "common/expr/wire.h"
#include "common/measure/idle_zips.h"
#include "common/model/model_file.h"
#include "server/methods/in_process.h"
#include "tests/server/methods/trainings.h"
#include "tests/support/matchers.h"
#include "tests/support/tasks.h"

namespace kgp {
namespace {

class RunTest : public testing::Test {
 protected:
  void Start(const std::string& changes, const Rows& rows = RandomRows(60, 2, 1)) {
    spec = SpecWith("{" + changes + "}");
    if (changes.find("islands") == std::string::npos) spec.set_islands(2);
    if (changes.find("population") == std::string::npos) spec.set_population(20);
    v1::RunRecord record;
    record.mutable_info()->set_run("id");
    run.reset();
    events.clear();
    run = std::make_unique<kgp::Run>(record, TrainingOf(spec, rows), queue, background);
  }

  bool DoBackgroundTask() {
    const std::optional<BackgroundTasks::BackgroundTask> task = background.Take();
    if (!task) return false;
    task->work();
    background.Finish(task->id);
    return true;
  }

  // Does one task, if there is one. Nothing is bred while a task is waiting.
  bool Work(const std::string& worker_class = "AVX2") {
    while (queue.CountWaiting() == 0 && DoBackgroundTask()) {
    }
    const std::optional<v1::Task> task = queue.Lease();
    if (!task) return false;
    const auto fetch = [this](const std::string& address) { return *run->blobs()->Find(address); };
    queue.Complete(ExecuteFrom(*task, fetch), worker_class);
    return true;
  }

  void TakeChange() {
    const RunChange change = run->TakeChange().change;
    events.insert(events.end(), change.events.begin(), change.events.end());
    if (change.model) model = *change.model;
  }

  v1::RunResult Finish() {
    while (Work()) {
    }
    TakeChange();
    return events.back().result();
  }

  TaskQueue queue;
  BackgroundTasks background;
  v1::RunSpec spec;
  std::unique_ptr<kgp::Run> run;
  std::vector<v1::RunEvent> events;
  std::string model;
};

TEST_F(RunTest, ProgramsAreSentOnceAndWithoutIdleZips) {
  Start(R"("islands": 1, "population": 400)", RandomRows(20, 2, 1));
  while (DoBackgroundTask()) {
  }

  std::set<std::string> distinct;
  size_t sent = 0;
  while (const std::optional<v1::Task> task = queue.Lease()) {
    for (const v1::Program& program : task->smooth().programs()) {
      distinct.insert(program.SerializeAsString());
      ++sent;
      const Program nodes = ProgramFromProto(program).value();
      EXPECT_EQ(WithoutIdleZips(nodes), nodes);
    }
  }
  // A first generation has many small programs, and so many duplicates.
  EXPECT_THAT(sent, testing::AllOf(testing::Gt(100), testing::Lt(400)));
  EXPECT_EQ(distinct.size(), sent);
}

TEST_F(RunTest, ARunTakesItsWorkWithIt) {
  Start(R"("generations": 3)");
  while (!queue.HasOffers()) ASSERT_TRUE(DoBackgroundTask());
  run.reset();
  EXPECT_FALSE(queue.HasOffers() || background.has_waiting());
}

TEST_F(RunTest, ARunMayGoWhileItsMethodTakesAStep) {
  Start(R"("generations": 1)");
  const BackgroundTasks::BackgroundTask step =
      background.Take().value_or(BackgroundTasks::BackgroundTask{});
  ASSERT_TRUE(step.work);
  run.reset();
  // AddressSanitizer would see either of these touch the run.
  step.work();
  background.Finish(step.id);
  EXPECT_FALSE(queue.HasOffers() || background.has_waiting());
}

TEST_F(RunTest, AStoppedRunIsReplayedByItsGenerationCount) {
  Start(R"("generations": 50)");
  for (int task = 0; task < 23; ++task) Work();
  run->Stop();
  const v1::RunResult result = Finish();
  EXPECT_EQ(result.stop_reason(), v1::STOP_REASON_STOPPED);
  EXPECT_THAT(result.generations(), testing::AllOf(testing::Ge(10U), testing::Le(11U)));

  const std::string stopped = model;
  Start(R"("generations": )" + std::to_string(result.generations()));
  EXPECT_EQ(Finish().stop_reason(), v1::STOP_REASON_COMPLETED);
  EXPECT_EQ(model, stopped);
}

TEST_F(RunTest, TheFirstOffspringAreScoredWhileTheRestAreStillToBeBred) {
  Start(R"("islands": 1, "population": 400, "generations": 3)");
  size_t overlaps = 0;
  while (Work()) {
    TakeChange();
    overlaps += background.has_waiting() && queue.CountWaiting() == 0 && events.size() == 2 ? 1 : 0;
  }
  EXPECT_GE(overlaps, 2U);
  EXPECT_EQ(Finish().generations(), 3U);
}

TEST_F(RunTest, BreedingThatEndsAfterAStopChangesNothing) {
  Start(R"("generations": 50)");
  DoBackgroundTask();
  const BackgroundTasks::BackgroundTask breeding =
      background.Take().value_or(BackgroundTasks::BackgroundTask{});
  ASSERT_TRUE(breeding.work);
  run->Stop();
  while (DoBackgroundTask()) {
  }
  const size_t tasks = queue.CountWaiting();
  breeding.work();
  background.Finish(breeding.id);
  while (DoBackgroundTask()) {
  }
  EXPECT_EQ(queue.CountWaiting(), tasks);
  EXPECT_EQ(Finish().generations(), 0U);
}

TEST_F(RunTest, AStopWithinTheFirstGenerationStillGivesAModelThatCanBeReplayed) {
  for (const std::string preset : {R"("preset": "kernelgp1")", R"("preset": "auto")"}) {
    Start(preset);
    Work();
    run->Stop();
    const v1::RunResult result = Finish();
    EXPECT_EQ(result.generations(), 0U);
    EXPECT_EQ(result.stop_reason(), v1::STOP_REASON_STOPPED);
    EXPECT_LT(result.summary().fit().nmse(), result.summary().mean_nmse() / 2);

    const std::string stopped = model;
    Start(preset + R"(, "generations": 0)");
    Finish();
    EXPECT_EQ(model, stopped);
  }
}

TEST_F(RunTest, OneProcessGivesTheModelThatTheQueueGives) {
  const Rows rows = RandomRows(60, 2, 1);
  for (const std::string changes :
       {R"("preset": "kernelgp1")", R"("preset": "auto", "population": 2)",
        R"("preset": "auto", "population": 2, "task": "classification")"}) {
    const Rows own = changes.ends_with(R"("classification")") ? InClasses(rows, 3) : rows;
    Start(changes + R"(, "generations": 3)", own);
    EXPECT_EQ(Finish().generations(), 3U);
    EXPECT_TRUE(RunInProcess(*TrainingOf(spec, own)).value() == model) << changes;
  }
}

TEST_F(RunTest, MixedClassesOfWorkerAreReported) {
  Start(R"("generations": 2)");
  Work("SSE4");
  EXPECT_THAT(Finish().warnings(), testing::Contains(testing::HasSubstr("AVX2, SSE4")));
}

TEST_F(RunTest, AWorkersErrorFailsTheRunWithItsCause) {
  Start(R"("generations": 2)");
  while (DoBackgroundTask()) {
  }
  v1::TaskResult failure;
  failure.set_id(queue.Lease().value_or(v1::Task()).id());
  failure.set_error("out of luck");
  queue.Complete(failure, "AVX2");
  TakeChange();
  EXPECT_THAT(events.back().failure().cause(), testing::HasSubstr("out of luck"));
  EXPECT_FALSE(Work());
}

}  // namespace
}  // namespace kgp
