#include "server/service/run.h"

#include <algorithm>
#include <set>

#include "common/data/shard.h"
#include "common/model/model_file.h"
#include "common/program/idle_zips.h"
#include "common/program/wire.h"
#include "server/service/measure_finishing.h"
#include "tests/support/fixtures.h"
#include "tests/support/matchers.h"
#include "worker/execution.h"

namespace kgp {
namespace {

class RunTest : public testing::Test {
 protected:
  RunTest() {
    for (const char* name : {"f1", "f2"}) dataset.mutable_schema()->add_features()->set_name(name);
    dataset.mutable_schema()->mutable_target()->set_deviation(1);
    for (const std::string& bytes : CutIntoShards(RandomRows(60, 2, 1), 25)) {
      dataset.add_shards(store.Put(bytes));
    }
  }

  std::unique_ptr<kgp::Run> Start(const std::string& changes) {
    const v1::RunSpec spec = SpecWith(R"({"islands": 2, "population": 20, )" + changes + "}");
    return std::make_unique<kgp::Run>("id", spec, PrepareRunData(spec, dataset, store).value(),
                                      queue, chores);
  }

  bool DoChore() {
    const std::optional<Chores::Chore> chore = chores.Take();
    if (!chore) return false;
    chore->work();
    chores.Finish(chore->id);
    return true;
  }

  // Does one task, if there is one. Nothing is bred while a task is waiting.
  bool Work(const std::string& instruction_set = "AVX2") {
    while (queue.CountWaiting() == 0 && DoChore()) {
    }
    const std::optional<v1::Task> task = queue.Lease();
    if (!task) return false;
    const Shard shard = DecodeShard(*store.Get(task->shard()).value()).value();
    queue.Complete(Execute(*task, shard), instruction_set);
    return true;
  }

  Rows RowsAt(const std::string& address) const {
    return DecodeShard(*store.Get(address).value()).value().rows;
  }

  void Upload(const Rows& rows) {
    dataset.clear_shards();
    dataset.add_shards(store.Put(CutIntoShards(rows, rows.count()).front()));
  }

  v1::RunResult Finish(const kgp::Run& run) {
    while (Work()) {
    }
    return run.events().back().result();
  }

  ShardStore store;
  v1::Dataset dataset;
  TaskQueue queue;
  Chores chores;
};

TEST_F(RunTest, ProgramsAreSentOnceAndWithoutIdleZips) {
  Upload(RandomRows(20, 2, 1));
  const v1::RunSpec spec = SpecWith(R"({"population": 400})");
  const kgp::Run run("id", spec, PrepareRunData(spec, dataset, store).value(), queue, chores);
  while (DoChore()) {
  }
  std::vector<std::string> sent;
  while (const std::optional<v1::Task> task = queue.Lease()) {
    for (const v1::Program& program : task->smooth().programs()) {
      sent.push_back(program.SerializeAsString());
      const Program nodes = ProgramFromProto(program).value();
      EXPECT_EQ(WithoutIdleZips(nodes), nodes);
    }
  }
  // A first generation has many small programs, and so many repeats.
  EXPECT_THAT(sent.size(), testing::AllOf(testing::Gt(100), testing::Lt(400)));
  EXPECT_EQ(std::set(sent.begin(), sent.end()).size(), sent.size());
}

TEST_F(RunTest, ARunTakesItsWorkWithIt) {
  auto run = Start(R"("generations": 3)");
  DoChore();
  ASSERT_TRUE(queue.HasOffers() && chores.has_waiting());
  run.reset();
  EXPECT_FALSE(queue.HasOffers() || chores.has_waiting());
}

TEST_F(RunTest, ARunMayGoWhileItsModelIsBuilt) {
  auto run = Start(R"("generations": 1)");
  run->Stop();
  while (queue.CountWaiting() > 0) Work();
  const Chores::Chore building = chores.Take().value_or(Chores::Chore{});
  ASSERT_TRUE(building.work && !run->has_ended());
  run.reset();
  // AddressSanitizer would see either of these touch the run.
  building.work();
  chores.Finish(building.id);
  EXPECT_FALSE(queue.HasOffers() || chores.has_waiting());
}

TEST_F(RunTest, AStoppedRunIsReplayedByItsGenerationCount) {
  const auto stopped = Start(R"("generations": 50)");
  for (int task = 0; task < 23; ++task) Work();
  stopped->Stop();
  const v1::RunResult result = Finish(*stopped);
  EXPECT_EQ(result.stop_reason(), v1::STOP_REASON_STOPPED);
  EXPECT_EQ(result.generations(), 11U);

  const auto replay = Start(R"("generations": 11)");
  EXPECT_EQ(Finish(*replay).stop_reason(), v1::STOP_REASON_COMPLETED);
  EXPECT_EQ(*replay->model(), *stopped->model());
}

TEST_F(RunTest, TheFirstBroodIsScoredWhileTheRestAreStillToBeBred) {
  const v1::RunSpec spec = SpecWith(R"({"population": 400, "generations": 3})");
  kgp::Run run("id", spec, PrepareRunData(spec, dataset, store).value(), queue, chores);
  size_t overlaps = 0;
  while (Work()) overlaps += chores.has_waiting() && run.events().size() == 2 ? 1 : 0;
  EXPECT_GE(overlaps, 2U);
  EXPECT_EQ(run.events().back().result().generations(), 3U);
}

TEST_F(RunTest, BreedingThatEndsAfterAStopChangesNothing) {
  const auto stopped = Start(R"("generations": 50)");
  const std::optional<Chores::Chore> chore = chores.Take();
  ASSERT_TRUE(chore);
  stopped->Stop();
  const size_t tasks = queue.CountWaiting();
  chore.value_or(Chores::Chore()).work();
  chores.Finish(chore.value_or(Chores::Chore()).id);
  EXPECT_EQ(queue.CountWaiting(), tasks);
  EXPECT_FALSE(chores.has_waiting());
  EXPECT_EQ(Finish(*stopped).generations(), 0U);
}

TEST_F(RunTest, AStopWithinTheFirstGenerationStillGivesAModelThatCanBeReplayed) {
  for (const std::string preset : {R"("preset": "kernelgp1")", R"("preset": "auto")"}) {
    const auto stopped = Start(preset);
    Work();
    stopped->Stop(v1::STOP_REASON_TIME_LIMIT);
    const v1::RunResult result = Finish(*stopped);
    EXPECT_EQ(result.generations(), 0U);
    EXPECT_EQ(result.stop_reason(), v1::STOP_REASON_TIME_LIMIT);
    EXPECT_LT(result.summary().fit().nmse(), result.summary().mean_nmse() / 2);

    const auto replay = Start(preset + R"(, "generations": 0)");
    Finish(*replay);
    EXPECT_EQ(*replay->model(), *stopped->model());
  }
}

TEST_F(RunTest, ValidationRowsNeverReachTheSearchButEndUpInTheModel) {
  const v1::RunSpec spec = SpecWith(R"({"validation": 0.25})");
  const RunData data = PrepareRunData(spec, dataset, store).value();
  ASSERT_EQ(data.scored.rows.count(), 15U);
  for (const std::string& address : {data.shards.addresses.at(0), data.baseline_shard}) {
    const Rows seen = RowsAt(address);
    EXPECT_EQ(seen.count(), 45U);
    for (const double target : data.scored.rows.targets()) {
      EXPECT_EQ(std::ranges::count(seen.targets(), target), 0);
    }
  }
  const auto run = Start(R"("generations": 3, "validation": 0.25)");
  EXPECT_EQ(Finish(*run).summary().error_kind(), v1::ERROR_KIND_VALIDATION);
  EXPECT_EQ(DecodeModel(*run->model()).value().rows().count(), 60U);
}

TEST_F(RunTest, NeitherAHeldOutRowNorItsTwinReachesTheSearchForKernels) {
  std::vector<uint32_t> twice(120);
  for (uint32_t row = 0; row < twice.size(); ++row) twice[row] = row / 2;
  Upload(Gather(RandomRows(60, 2, 1), twice));
  const RunData data = PrepareRunData(SpecWith(R"({"preset": "auto"})"), dataset, store).value();

  ASSERT_EQ(data.scored.rows.count(), 12U);
  const KernelSearchData& kernels = data.kernels;
  for (const std::string& address : {kernels.search_sample.shard, kernels.finalist_sample.shard,
                                     kernels.choice.shard.address, data.baseline_shard}) {
    const Rows searched = RowsAt(address);
    EXPECT_EQ(searched.count(), 48U);
    for (const double target : data.scored.rows.targets())
      EXPECT_EQ(std::ranges::count(searched.targets(), target), 0);
  }
  EXPECT_EQ(data.exam.at(0).shard.rows, 60U);
  EXPECT_EQ(RowsAt(kernels.final_sample.shard).count(), 60U);
  EXPECT_EQ(data.cells.at(0).rows, 120U);
}

TEST_F(RunTest, ALargeTableIsTunedOnBoundedBlocksAndScoredCellByCell) {
  Upload(RandomRows(9000, 2, 1));
  const RunData data =
      PrepareRunData(SpecWith(R"({"preset": "auto", "exact_rows": 2000})"), dataset, store).value();
  EXPECT_THAT(data.kernels.final_sample.block_rows,
              testing::AllOf(testing::SizeIs(9), testing::Each(testing::Le(800))));
  std::vector<uint32_t> judged;
  for (const ExamPart& part : data.exam) {
    const Rows rows = RowsAt(part.shard.address);
    EXPECT_LE(rows.count(), 2000U);
    EXPECT_TRUE(std::ranges::equal(rows.targets().last(part.judged.size()),
                                   Gather(data.scored.rows, part.judged).targets()));
    judged.insert(judged.end(), part.judged.begin(), part.judged.end());
  }
  std::ranges::sort(judged);
  EXPECT_EQ(judged, IndicesIn({0, 1800}));
}

TEST_F(RunTest, TheFinalistWithTheLeastErrorAndNoUnweightedRowWins) {
  const v1::RunSpec spec = SpecWith("{}");
  const RunData data = PrepareRunData(spec, dataset, store).value();
  Findings findings;
  MeasureFinishing finishing(spec, data, findings, [this](const auto& job, const auto& next) {
    for (size_t index = 0; index < job->task_count(); ++index) {
      const v1::Task task = job->MakeTask(index);
      const Shard shard = DecodeShard(*store.Get(task.shard()).value()).value();
      ASSERT_TRUE(job->Accept(index, Execute(task, shard)).ok());
    }
    next();
  });
  const auto chosen = [&](const std::vector<Program>& finalists) {
    finishing.Choose(finalists);
    return findings.measure.value_or(ScoredProgram{});
  };
  const Program sound = Parsed(kManhattan);
  // It overflows for the queries at one edge.
  const Program failing =
      Parsed(fmt::format("(add (mul 5 {}) (mul 0 (exp (mul 50 (reduce x0 a)))))", kManhattan));
  ASSERT_TRUE(chosen({failing}).loss.HasFailed());
  ASSERT_LT(chosen({failing}).loss.nmse, chosen({sound}).loss.nmse);
  EXPECT_EQ(chosen({Parsed("1"), failing, sound}).program, sound);
}

TEST_F(RunTest, MixedInstructionSetsAreReported) {
  const auto run = Start(R"("generations": 2)");
  Work("SSE4");
  EXPECT_THAT(Finish(*run).warnings(), testing::Contains(testing::HasSubstr("AVX2, SSE4")));
}

TEST_F(RunTest, AWorkersErrorFailsTheRunWithItsCause) {
  const auto run = Start(R"("generations": 2)");
  DoChore();
  v1::TaskResult failure;
  failure.set_id(queue.Lease().value_or(v1::Task()).id());
  failure.set_error("out of luck");
  queue.Complete(failure, "AVX2");
  EXPECT_THAT(run->events().back().failure().cause(), testing::HasSubstr("out of luck"));
  EXPECT_FALSE(Work());
}

TEST_F(RunTest, ADatasetMustBeWholeAndMatchItsSchema) {
  dataset.mutable_schema()->add_features();
  EXPECT_THAT(PrepareRunData(SpecWith("{}"), dataset, store), FailsWith("do not match the schema"));
  dataset.add_shards("absent");
  EXPECT_THAT(PrepareRunData(SpecWith("{}"), dataset, store), FailsWith("no shard \"absent\""));
}

}  // namespace
}  // namespace kgp
