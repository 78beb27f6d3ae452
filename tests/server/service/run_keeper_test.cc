#include "server/service/run_keeper.h"

#include <future>

#include "common/model/model_file.h"
#include "tests/server/service/hand_server.h"
#include "tests/support/matchers.h"
#include "tests/support/metrics.h"

namespace kgp {
namespace {

using testing::HasSubstr;

class RunKeeperTest : public testing::Test {
 protected:
  RunKeeperTest() { Restart(); }

  uint64_t Join(const char* blas_core = "", const char* libraries = "") {
    v1::WorkerHello hello;
    hello.set_worker(++last_worker);
    hello.set_instruction_set("AVX2");
    hello.set_blas_core(blas_core);
    hello.set_libraries(libraries);
    return server->coordinator.Join(hello, "");
  }

  void Restart(const RunLimits& limits = {}, bool is_monitored = false) {
    server = std::make_unique<HandServer>(*database, now, limits, is_monitored);
    worker = Join();
  }

  v1::SubmitRequest Request(const std::string& changes = R"("generations": 3)") {
    return Upload(*database, RandomRows(40, 2, 1),
                  SpecWith(R"({"population": 4, )" + changes + "}"));
  }

  std::string Submit(const v1::SubmitRequest& request) {
    return server->keeper.Submit(request, 0).value();
  }

  void Renew() {
    v1::RenewRequest request;
    request.set_worker(worker);
    server->coordinator.Renew(request);
  }

  // Each task takes a second.
  void Work(int most_tasks = 1000) {
    Renew();
    for (int done = 0; done < most_tasks; ++done) {
      server->keeper.ActivateNext().IgnoreError();
      const std::optional<v1::Task> task = server->NextTask(worker);
      if (!task) return;
      now += std::chrono::seconds(1);
      server->coordinator.Complete(worker, answers.To(*task, server->coordinator));
      server->DoBackgroundTasks();
      server->coordinator.Tick();
      server->keeper.Save().IgnoreError();
    }
  }

  absl::Status Resume(const std::string& run, uint32_t more, const std::string& request_id = "") {
    v1::ResumeRequest request;
    request.set_run(run);
    request.set_more_generations(more);
    request.set_request_id(request_id);
    return server->keeper.Resume(request).status();
  }

  v1::RunInfo InfoOf(const std::string& run) { return server->reader.Describe(run).value().info(); }
  std::string ModelOf(const std::string& run) { return server->reader.Model(run).value(); }

  Samples Metrics() {
    return Scrape([this](MetricsPage& page) {
      server->coordinator.WriteMetrics(page);
      server->metrics.Write(now, page);
    });
  }

  std::unique_ptr<Database> database = DatabaseInMemory();
  Time now;
  std::unique_ptr<HandServer> server;
  uint64_t worker = 0;
  uint64_t last_worker = 0;
  TaskMemo answers;
};

TEST_F(RunKeeperTest, ARequestIdStartsOneRunAndMayNotBeReusedForAnother) {
  v1::SubmitRequest request = Request();
  EXPECT_NE(Submit(request), Submit(request));
  request.set_request_id("mine");
  const std::string run = Submit(request);
  Restart();
  EXPECT_EQ(Submit(request), run);
  request.mutable_spec()->set_seed(7);
  EXPECT_THAT(server->keeper.Submit(request, 0), FailsWith("other data or another spec"));
}

TEST_F(RunKeeperTest, RunsPastTheLimitsWaitOrAreRefused) {
  Restart({.active_runs = 1, .queued_runs = 1});
  Submit(Request());
  const std::string second = Submit(Request());
  EXPECT_THAT(server->keeper.Submit(Request(), 0), FailsWith("queue is full"));
  Work(2);
  EXPECT_THAT(InfoOf(second).waiting_for(), HasSubstr("its turn"));
  ASSERT_THAT(server->keeper.Stop(second), IsOk());
  Work();
  EXPECT_EQ(InfoOf(second).state(), v1::RUN_STATE_FINISHED);
  EXPECT_EQ(InfoOf(second).generation(), 0U);
  EXPECT_THAT(server->keeper.Submit(Request(), 0), IsOk());
}

TEST_F(RunKeeperTest, MetricsFollowATaskThroughAnExpiryAndALoss) {
  Restart({}, true);
  Coordinator& coordinator = server->coordinator;
  Submit(Request());
  ASSERT_THAT(server->keeper.ActivateNext(), IsOk());
  server->DoBackgroundTasks();
  // The baseline's folds come before the search's first task, and its scoring after.
  for (int fold = 0; fold < 10; ++fold)
    coordinator.Complete(worker,
                         answers.To(server->NextTask(worker).value_or(v1::Task()), coordinator));
  const auto expect_tasks = [this](int queued, int leased) {
    EXPECT_EQ(Metrics().at("kgp_server_queued_tasks"), queued + 1);
    EXPECT_EQ(Metrics().at("kgp_server_leased_tasks"), leased);
  };
  server->DoBackgroundTasks();
  expect_tasks(1, 0);

  ASSERT_TRUE(server->NextTask(Join()));
  expect_tasks(0, 1);
  now += kDefaultLeaseTime;
  coordinator.Tick();
  expect_tasks(1, 0);
  coordinator.Disconnect(worker, server->NextTask(worker).value_or(v1::Task()).id());
  worker = Join();
  Work(1);
  EXPECT_THAT(Metrics(), testing::IsSupersetOf(Samples(
                             {{"kgp_server_lease_expiries_total", 1},
                              {"kgp_server_lost_tasks_total", 1},
                              {R"(kgp_server_workers{state="ready"})", 1},
                              {R"(kgp_server_workers{state="silent"})", 1},
                              {"kgp_server_worker_threads", 1},
                              {R"(kgp_server_task_duration_seconds_count{kind="smooth"})", 1},
                              {R"(kgp_server_task_duration_seconds_sum{kind="smooth"})", 1}})));
}

TEST_F(RunKeeperTest, AnIdleStreamGetsATaskOnceItIsBredAndTheOtherEndsWithTheServer) {
  Coordinator& coordinator = server->coordinator;
  Submit(Request());
  ASSERT_THAT(server->keeper.ActivateNext(), IsOk());
  const auto await = [&] {
    const bool has_task = coordinator.AwaitTask(worker, std::chrono::hours(1)).has_value();
    coordinator.Close();
    return has_task;
  };
  std::future<bool> first = std::async(std::launch::async, await);
  std::future<bool> second = std::async(std::launch::async, await);
  EXPECT_EQ(first.wait_for(std::chrono::milliseconds(20)), std::future_status::timeout);
  server->DoBackgroundTasks();
  EXPECT_NE(first.get(), second.get());
}

TEST_F(RunKeeperTest, AFrozenWorkersLeaseExpiresEvenAfterACopyHasAnswered) {
  const std::string run = Submit(Request());
  ASSERT_THAT(server->keeper.ActivateNext(), IsOk());
  Work(1);
  ASSERT_TRUE(server->NextTask(Join()));
  now += kDefaultLeaseTime / 2;
  server->coordinator.Tick();
  Work();
  EXPECT_EQ(InfoOf(run).state(), v1::RUN_STATE_FINISHED);
  EXPECT_EQ(Metrics().at("kgp_server_lease_expiries_total"), 1);
  EXPECT_EQ(Metrics().at("kgp_server_leased_tasks"), 0);
}

TEST_F(RunKeeperTest, MetricsCountStoredRunsAfterARestartAndEachFailedCheckpoint) {
  Submit(Request());
  Work();
  const std::string run = Submit(Request());
  Work(2);
  Restart({}, true);
  EXPECT_EQ(Metrics().at(R"(kgp_server_runs{state="finished"})"), 1);
  EXPECT_EQ(Metrics().at(fmt::format(R"(kgp_run_generation{{run="{}"}})", run)), 2);
  ASSERT_THAT(database->ExecuteScript("PRAGMA query_only = true"), IsOk());
  // The baseline's tasks come first.
  Work();
  EXPECT_EQ(Metrics().at("kgp_server_checkpoint_failures_total"), 1);
  EXPECT_EQ(Metrics().at("kgp_server_checkpoint_duration_seconds_count"), 0);
}

TEST_F(RunKeeperTest, ARunThatIsStoppedWithOnlyItsBaselineDoneEndsWithThat) {
  Restart({}, true);
  const std::string run = Submit(Request());
  ASSERT_THAT(server->keeper.ActivateNext(), IsOk());
  // The first generation is never scored.
  while (const std::optional<v1::Task> task = server->NextTask(worker)) {
    if (!task->has_smooth() || task->smooth().programs_size() == 1)
      server->coordinator.Complete(worker, answers.To(*task, server->coordinator));
  }
  ASSERT_THAT(server->keeper.Stop(run), IsOk());
  EXPECT_TRUE(Metrics().contains(fmt::format(R"(kgp_run_baseline_nmse{{run="{}"}})", run)));
  Work();
  ASSERT_THAT(server->keeper.Save(), IsOk());
  EXPECT_EQ(InfoOf(run).state(), v1::RUN_STATE_FINISHED);
  EXPECT_EQ(InfoOf(run).generation(), 0U);
}

TEST_F(RunKeeperTest, LabelsAreBoundedText) {
  v1::SubmitRequest request = Request();
  request.set_name("a\x1b[2J");
  EXPECT_THAT(server->keeper.Submit(request, 0), FailsWith("the name has a control character"));
  request.set_name(std::string(301, 'a'));
  EXPECT_THAT(server->keeper.Submit(request, 0), FailsWith("limit of 300 bytes"));
}

TEST_F(RunKeeperTest, AResumedRunEqualsALongerOneEvenIfTheRequestIsRepeated) {
  const std::string run = Submit(Request());
  EXPECT_THAT(Resume(run, 1), FailsWith("is still searching"));
  Work();
  EXPECT_THAT(Resume(run, 0), FailsWith("was complete after 3 generations"));
  EXPECT_THAT(Resume(run, UINT32_MAX), FailsWith("must be from 0 to 100000"));
  for (int repeat = 0; repeat < 2; ++repeat) {
    ASSERT_THAT(Resume(run, 4, "again"), IsOk());
    Work();
  }
  const std::string longer = Submit(Request(R"("generations": 7)"));
  Work();
  EXPECT_EQ(ModelOf(run), ModelOf(longer));
}

TEST_F(RunKeeperTest, AResumeStraightAfterAStopUndoesIt) {
  // The first is queued, and the second is finishing.
  for (const int tasks : {0, 2}) {
    const std::string run = Submit(Request());
    Work(tasks);
    ASSERT_THAT(server->keeper.Stop(run), IsOk());
    ASSERT_THAT(Resume(run, 0), IsOk());
    Work();
    EXPECT_EQ(InfoOf(run).stop_reason(), v1::STOP_REASON_COMPLETED);
    EXPECT_EQ(InfoOf(run).generation(), 3U);
  }
}

TEST_F(RunKeeperTest, ADamagedRunIsInNobodysWayAndCanBeDeleted) {
  v1::DeleteRequest damaged;
  damaged.set_run(Submit(Request()));
  ASSERT_THAT(
      database->ExecuteScript("UPDATE runs SET record = x'ff'; UPDATE pieces SET bytes = x'ff'"),
      IsOk());
  const std::string other = Submit(Request());
  Work();
  EXPECT_EQ(InfoOf(other).state(), v1::RUN_STATE_FINISHED);
  EXPECT_THAT(server->reader.List().value().at(0).failure(), HasSubstr("damaged"));
  EXPECT_THAT(server->reader.Describe(damaged.run(), /*info_only=*/true), IsOk());
  EXPECT_THAT(Resume(damaged.run(), 0), FailsWith("damaged"));
  EXPECT_THAT(server->keeper.Delete(damaged), IsOk());
}

TEST_F(RunKeeperTest, AStalledRunCanGoOnAndItsModelsSpecStillReplaysIt) {
  const std::string run = Submit(Request(R"("preset": "auto", "tuning": {"stall": 1})"));
  Work();
  const uint32_t stalled_at = InfoOf(run).generation();
  EXPECT_THAT(Resume(run, 0), FailsWith("stalled after"));
  ASSERT_THAT(Resume(run, 3), IsOk());
  Work();
  EXPECT_EQ(InfoOf(run).generation(), stalled_at + 3);

  v1::SubmitRequest replay = Request();
  *replay.mutable_spec() = DecodeModel(ModelOf(run)).value().spec();
  const std::string replayed = Submit(replay);
  Work();
  EXPECT_EQ(ModelOf(replayed), ModelOf(run));
}

TEST_F(RunKeeperTest, ATimeLimitCountsOnlyTimeWithWorkersAndOutlivesARestart) {
  const std::string run = Submit(Request(R"("generations": 100, "time_limit": 40)"));
  server->keeper.ActivateNext().IgnoreError();
  now += std::chrono::hours(1);
  Work(12);
  server->coordinator.Disconnect(worker, std::nullopt);
  for (int hour = 0; hour < 2; ++hour, now += std::chrono::hours(1)) server->coordinator.Tick();
  worker = Join();
  Work(12);
  Restart();
  now += std::chrono::hours(1);
  Work();
  EXPECT_EQ(InfoOf(run).stop_reason(), v1::STOP_REASON_TIME_LIMIT);
  // A generation is one task. The baseline takes eleven.
  EXPECT_THAT(InfoOf(run).generation(), testing::AllOf(testing::Ge(13U), testing::Le(29U)));
}

TEST_F(RunKeeperTest, ARunThatNoWorkerHasRoomForGivesUpItsPlaceUntilOneHas) {
  Restart({.active_runs = 1});
  server->coordinator.Disconnect(worker, std::nullopt);
  v1::WorkerHello small;
  small.set_worker(++last_worker);
  small.set_instruction_set("AVX2");
  small.set_memory_bytes(size_t{12} << 20);
  worker = server->coordinator.Join(small, "");
  const std::string large = Submit(
      Upload(*database, RandomRows(1000, 2, 1),
             SpecWith(R"j({"preset": "auto", "measure": "(ridge 1 (each (dot value)))"})j")));
  const std::string later = Submit(Request());
  for (int second = 0; second < 6; ++second, now += std::chrono::seconds(1)) {
    Work();
    server->coordinator.Tick();
    ASSERT_THAT(server->keeper.Save(), IsOk());
  }
  EXPECT_EQ(InfoOf(later).state(), v1::RUN_STATE_FINISHED);
  EXPECT_THAT(server->coordinator.ActiveRuns(), testing::IsEmpty());
  EXPECT_THAT(InfoOf(large).waiting_for(), HasSubstr("of memory for a task"));

  worker = Join();
  ASSERT_THAT(server->keeper.Save(), IsOk());
  Work();
  EXPECT_EQ(InfoOf(large).state(), v1::RUN_STATE_FINISHED);
}

TEST_F(RunKeeperTest, AWorkerIsToldToGiveUpATaskThatIsNoLongerWanted) {
  const std::string run = Submit(Request());
  server->keeper.ActivateNext().IgnoreError();
  const uint64_t task = server->NextTask(worker).value_or(v1::Task()).id();
  v1::RenewRequest renewal;
  renewal.set_worker(worker);
  EXPECT_THAT(server->coordinator.Renew(renewal).unwanted_tasks(), testing::IsEmpty());
  ASSERT_THAT(server->keeper.Stop(run), IsOk());
  server->DoBackgroundTasks();
  EXPECT_THAT(server->coordinator.Renew(renewal).unwanted_tasks(), testing::ElementsAre(task));
}

TEST_F(RunKeeperTest, AFullDiskPausesARunAndRefusesANewOne) {
  const v1::SubmitRequest request = Request(R"("generations": 200)");
  const std::string run = Submit(request);
  ASSERT_THAT(database->ExecuteScript("PRAGMA max_page_count = 1"), IsOk());
  Work();
  EXPECT_THAT(InfoOf(run).waiting_for(), HasSubstr("disk that holds the server's state is full"));
  EXPECT_LT(InfoOf(run).generation(), 200U);
  v1::SubmitRequest large = request;
  large.mutable_spec()->mutable_table()->set_target(std::string(100'000, 'y'));
  EXPECT_THAT(server->keeper.Submit(large, 0), FailsWith("is full"));

  ASSERT_THAT(database->ExecuteScript("PRAGMA max_page_count = 1000000"), IsOk());
  ASSERT_THAT(server->keeper.Save(), IsOk());
  const std::string calm = Submit(request);
  Work();
  EXPECT_EQ(ModelOf(run), ModelOf(calm));
  EXPECT_EQ(server->reader.List().value().size(), 2U);
}

TEST_F(RunKeeperTest, ACorruptShardFailsOnlyItsRunUntilItIsUploadedAgain) {
  const std::string run = Submit(Request());
  ASSERT_THAT(database->Execute("UPDATE shards SET bytes = substr(bytes, 2)"), IsOk());
  const std::string other =
      Submit(Upload(*database, RandomRows(30, 2, 2), SpecWith(R"({"measure": "1"})")));
  Work();
  Work();
  EXPECT_THAT(InfoOf(run).failure(), HasSubstr("is corrupt"));
  EXPECT_EQ(InfoOf(other).state(), v1::RUN_STATE_FINISHED);
  EXPECT_THAT(Resume(other, 0), FailsWith("no search to go on with"));

  Request();
  ASSERT_THAT(Resume(run, 0), IsOk());
  Work();
  EXPECT_EQ(InfoOf(run).state(), v1::RUN_STATE_FINISHED);
}

TEST_F(RunKeeperTest, ADamagedCheckpointFailsItsRun) {
  for (const char* damage : {"DELETE FROM pieces WHERE kind = 'chronicle' AND number = 1",
                             "DELETE FROM pieces WHERE kind = 'checkpoint'",
                             "UPDATE pieces SET bytes = x'0802' WHERE kind = 'checkpoint'"}) {
    const std::string run = Submit(Request());
    Work(2);
    ASSERT_THAT(database->Execute(damage), IsOk());
    Restart();
    Work();
    ASSERT_THAT(server->keeper.Save(), IsOk());
    EXPECT_THAT(InfoOf(run).failure(), testing::ContainsRegex("checkpoint.* damaged")) << damage;
  }
}

TEST_F(RunKeeperTest, ARunKeepsToOneClassOfWorkerThroughARestartAndMovesOnlyWhenNoneIsLeft) {
  const auto wait = [this](int length) {
    for (int second = 0; second < length; ++second, now += std::chrono::seconds(1)) {
      Renew();
      server->coordinator.Tick();
    }
  };
  const std::string run = Submit(Request(R"("generations": 6)"));
  ASSERT_THAT(server->keeper.ActivateNext(), IsOk());
  // The class with the most threads gets it, whoever asks first.
  const uint64_t other = Join("Haswell");
  Join("Zen");
  worker = Join("Zen");
  EXPECT_FALSE(server->NextTask(other));
  EXPECT_FALSE(server->NextTask(Join("Zen", "another OpenBLAS")));
  Work(2);
  wait(100);
  EXPECT_FALSE(server->NextTask(other));

  Restart();
  server->coordinator.Disconnect(worker, std::nullopt);
  ASSERT_THAT(server->keeper.ActivateNext(), IsOk());
  worker = Join("Haswell");
  wait(12);
  EXPECT_FALSE(server->NextTask(worker));
  EXPECT_THAT(InfoOf(run).waiting_for(), HasSubstr("of its class, AVX2 with BLAS for Zen"));
  wait(5);
  Work();
  EXPECT_THAT(server->reader.Describe(run)->result().warnings(),
              testing::Contains(HasSubstr("the run moved")));
}

TEST_F(RunKeeperTest, AStoredSpecOwesNothingToItsPreset) {
  v1::SubmitRequest request = Request();
  request.set_is_spec_resolved(true);
  // The preset would fill it in.
  request.mutable_spec()->mutable_table()->clear_split_seed();
  const std::string stored = Submit(request);
  Restart();
  Work();
  EXPECT_EQ(DecodeModel(ModelOf(stored)).value().spec().DebugString(),
            request.spec().DebugString());
}

}  // namespace
}  // namespace kgp
