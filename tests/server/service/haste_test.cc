// Stops and time limits, on a clock that follows the work that each job is said to take.
#include <map>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "common/model/model_file.h"
#include "common/model/predictor.h"
#include "server/service/run.h"
#include "tests/server/methods/trainings.h"
#include "tests/support/tasks.h"

namespace kgp {
namespace {

using testing::Contains;
using testing::Property;

class HasteTest : public testing::Test {
 protected:
  void Start(const std::string& json, const Rows& rows) {
    v1::RunRecord record;
    record.mutable_info()->set_run("id");
    run.reset();
    result.reset();
    phases.clear();
    work = 0;
    run = std::make_unique<kgp::Run>(record, TrainingOf(SpecWith(json), rows), queue, background);
  }

  // Does one task. Returns whether the run goes on.
  bool Work(double pace = 1) {
    while (const std::optional<BackgroundTasks::BackgroundTask> task = background.Take()) {
      task->work();
      background.Finish(task->id);
    }
    const RunChange change = run->TakeChange().change;
    if (change.model) {
      result = change.events.back().result();
      model = DecodeModel(*change.model).value();
    }
    if (run->has_ended()) return false;
    if (phases.empty() || phases.back() != run->progress().phase())
      phases.push_back(run->progress().phase());
    const auto fetch = [this](const std::string& address) { return *run->blobs()->Find(address); };
    queue.Complete(ExecuteFrom(queue.Lease().value_or(v1::Task()), fetch), "AVX2");
    work = queue.WorkDone("id");
    run->Tick(work / pace);
    return true;
  }

  void ExpectACutShortModelOfAllRows(size_t rows) const {
    ASSERT_TRUE(result);
    const v1::RunResult own = result.value_or(v1::RunResult());
    EXPECT_THAT(own.diagnostics(), Contains(Property(&v1::Diagnostic::code, "cut-short")));
    EXPECT_LT(own.summary().fit().nmse(), own.summary().mean_nmse() / 2);
    EXPECT_EQ(Predictor::Create(model, model.summary().fit()).value().training().count(), rows);
  }

  TaskQueue queue;
  BackgroundTasks background;
  std::unique_ptr<kgp::Run> run;
  std::optional<v1::RunResult> result;
  v1::Model model;
  std::vector<std::string> phases;
  double work = 0;
};

constexpr const char* kRidge =
    R"j("preset": "auto", "measure": "(ridge 0.001 (decay (sum (gap value))))", "retune": true)j";

TEST_F(HasteTest, ATimeLimitBoundsEveryPhaseAtAnyPace) {
  const Rows rows = WithNoise(RandomRows(12'000, 3, 1), 1, 0.1, 2);
  for (const double pace : {0.5, 1.5}) {
    for (const Rows& own : {rows, InClasses(rows, 2)}) {
      Start(own == rows ? R"({"preset": "auto", "time_limit": 4})"
                        : R"({"preset": "auto", "time_limit": 4, "task": "classification"})",
            own);
      while (Work(pace)) {
      }
      EXPECT_THAT(work, testing::AllOf(testing::Gt(2 * pace), testing::Lt((4 * pace) + 2.5)));
      ExpectACutShortModelOfAllRows(rows.count());
    }
  }
}

TEST_F(HasteTest, AStopInAnyPhaseLeavesLittleWork) {
  const Rows rows = WithNoise(RandomRows(30'000, 3, 1), 1, 0.1, 2);
  for (const double work_before : {0.0, 1.0, 6.0}) {
    Start(fmt::format("{{{}}}", kRidge), rows);
    while (work < work_before) ASSERT_TRUE(Work());
    const double at_stop = work;
    run->Stop();
    while (Work()) {
    }
    EXPECT_LT(work - at_stop, 6);
    EXPECT_EQ(result.value_or(v1::RunResult()).stop_reason(), v1::STOP_REASON_STOPPED);
    EXPECT_LT(model.summary().fit().nmse(), 0.05);
  }
}

TEST_F(HasteTest, ProgressNamesEachPhaseAndItsTimeLeftIsNearTheTruth) {
  Start(R"({"preset": "auto", "effort": "quick"})", WithNoise(RandomRows(1500, 3, 1), 1, 0.3, 2));
  std::map<double, double> expected_ends;
  while (Work()) {
    if (run->progress().has_seconds_left())
      expected_ends[work] = work + run->progress().seconds_left();
  }
  EXPECT_THAT(phases, testing::ElementsAre("search", "validate", "retune", "solve"));
  EXPECT_NEAR(expected_ends.lower_bound(work / 4)->second / work, 1.2, 0.6);
  EXPECT_NEAR(expected_ends.lower_bound(0.9 * work)->second / work, 1, 0.15);
}

}  // namespace
}  // namespace kgp
