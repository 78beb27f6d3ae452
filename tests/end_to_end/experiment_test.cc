#include <algorithm>
#include <csignal>

#include "tests/end_to_end/client_fixture.h"

namespace kgp {
namespace {

using testing::HasSubstr;

class ExperimentTest : public ClientFixture {
 protected:
  ExperimentTest() { folder.Write("u.csv", AsCsv(RandomRows(80, 2, 2))); }

  std::ptrdiff_t RowsIn(const std::string& name) const {
    return std::ranges::count(folder.Read(name), '\n') - 1;
  }

  const Words small = {"experiment", "t.csv", "--population", "30", "--generations", "5"};
};

TEST_F(ExperimentTest, ARowIsTheRunThatSubmitWouldMake) {
  const Ending ending = Client(small + Words{"u.csv", "--runs", "2", "--splits", "2", "--json"});
  ASSERT_THAT(ending, ExitsWith(0));
  // On each table and split: eight kernels, and two runs of each of four searches.
  EXPECT_EQ(RowsIn("experiment.csv"), 2 * 2 * (8 + (2 * 4)));
  EXPECT_EQ(ending.Lines("experiment_summary").size(), 2U * (8 + 4));
  const nlohmann::json last = ending.Lines("experiment_run").back();
  const nlohmann::json alone =
      Client({"submit", "u.csv", "--preset", "stdgp-all", "--population", "30", "--generations",
              "5", "--seed", "2", "--split-seed", "1", "--test-fraction", "0.3", "--json"})
          .Result();
  EXPECT_EQ(last["measure"], alone["measure"]);
  EXPECT_EQ(last["training_nmse"], alone["training"]["nmse"]);
  EXPECT_EQ(last["test_nmse"], alone["test"]["nmse"]);
}

TEST_F(ExperimentTest, FormatPicksHowTheTableIsWritten) {
  const Words plan = small + Words{"--method", "stdgp", "--runs", "1"};
  const std::string plain = Client(plan).out;
  EXPECT_THAT(plain, HasSubstr("stdgp"));
  EXPECT_EQ(Client(plan + Words{"--format", "text"}).out, plain);
  EXPECT_THAT(Client(plan + Words{"--format", "markdown"}).out, HasSubstr("| stdgp |"));
  EXPECT_THAT(Client(plan + Words{"--format", "latex"}).out, HasSubstr(R"(\begin{tabular})"));
  EXPECT_THAT(Client(plan + Words{"--format", "html"}), ExitsWith(2, "html"));
}

TEST_F(ExperimentTest, AKilledOneGoesOnToTheSameFileWhereverItRuns) {
  const Words plan = small + Words{"--method", "kernelgp1,stdgp", "--runs", "8"};
  const Ending whole = Client(plan + Words{"--out", "whole.csv"});
  ASSERT_THAT(whole, ExitsWith(0));

  TestCluster cluster;
  cluster.AddWorker();
  for (const Words& place : {Words{}, cluster.Flag()}) {
    const std::string name = fmt::format("{}.csv", place.size());
    const Words command = plan + place + Words{"--out", name};
    Process killed(folder, Words{"kgp-client"} + command + Words{"--parallel", "1"});
    killed.AwaitText("[2/16]");
    killed.child().Signal(SIGKILL);
    killed.Wait();
    const std::ptrdiff_t kept = RowsIn(name);
    ASSERT_THAT(kept, testing::AllOf(testing::Ge(2), testing::Lt(16)));
    const Ending resumed = Client(command);
    EXPECT_THAT(resumed, ExitsWith(0, fmt::format("{} of 16 runs to make", 16 - kept)));
    EXPECT_EQ(folder.Read(name), folder.Read("whole.csv"));
    EXPECT_EQ(resumed.out, whole.out);
  }
}

TEST_F(ExperimentTest, RowsThatAreNotItsOwnAreNeitherUsedNorLost) {
  const Words plan = small + Words{"--method", "stdgp", "--runs"};
  ASSERT_THAT(Client(plan + Words{"2"}), ExitsWith(0));
  const std::string two = folder.Read("experiment.csv");
  EXPECT_THAT(Client(plan + Words{"1"}), ExitsWith(2, "--force to keep only 1 row of the file"));
  EXPECT_THAT(Client(plan + Words{"2", "--queries", "5"}),
              ExitsWith(2, "or makes it with other settings"));
  EXPECT_THAT(Client(plan + Words{"2", "--out", "u.csv"}), ExitsWith(2, "not an experiment's"));
  EXPECT_EQ(folder.Read("experiment.csv"), two);

  std::string edited = two;
  edited.insert(edited.find(",,") + 2, "1");
  folder.Write("experiment.csv", edited);
  EXPECT_THAT(Client(plan + Words{"2"}), ExitsWith(2, "line 2: the row has changed"));
  EXPECT_THAT(Client(plan + Words{"2", "--force"}), ExitsWith(0, "1 of 2 runs to make"));
  EXPECT_EQ(folder.Read("experiment.csv"), two);
  EXPECT_THAT(Client(plan + Words{"3"}), ExitsWith(0, "1 of 3 runs to make"));
}

TEST_F(ExperimentTest, ASecondOneOnTheSameFileIsRefusedAndCtrlCSaysHowToGoOn) {
  const Words plan = small + Words{"--method", "stdgp", "--runs", "10000"};
  Process first(folder, Words{"kgp-client"} + plan);
  first.AwaitText("[1/10000]");
  EXPECT_THAT(Client(plan), ExitsWith(2, "another kgp-client is writing experiment.csv"));
  first.child().Signal(SIGINT);
  EXPECT_THAT(first.Wait(), ExitsWith(130, "The same command goes on from here"));
}

TEST_F(ExperimentTest, ASharedFlagNeverChangesWhatAMethodsNameSays) {
  const Words plan =
      small +
      Words{"--runs",       "1",
            "--json",       "--force",
            "--primitives", "add,mul",
            "--simplify",   "5",
            "--method",     fmt::format("stdgp,stdgp-all,kernelgp1:measure={}", kManhattan)};
  const auto usual = Client(plan).Lines("experiment_run");
  const Ending few = Client(plan + Words{"--queries", "2"});
  EXPECT_THAT(few, ExitsWith(0));
  EXPECT_EQ(few.Lines("experiment_run").at(1), usual.at(1));
  EXPECT_EQ(usual.at(2)["measure"], kManhattan);
}

TEST_F(ExperimentTest, AProgramThatOverflowsOnATestRowIsAPathology) {
  // The last row is the latest, and so is tested.
  std::string csv = "day,x,y\n";
  for (int day = 0; day < 20; ++day) csv += fmt::format("{},{},{}\n", day, day % 3, day % 5);
  folder.Write("far.csv", csv + "20,30,1\n");
  const Ending ending =
      Client({"experiment", "far.csv", "--time", "day", "--json", "--method",
              "stdgp:measure=(exp (exp f0))", "--method", "stdgp:measure=(exp f0)"});
  const std::vector<nlohmann::json> summaries = ending.Lines("experiment_summary");
  EXPECT_EQ(summaries.at(0)["infinite_runs"], 1);
  EXPECT_EQ(summaries.at(1)["infinite_runs"], 0);
  EXPECT_EQ(summaries.at(1)["large_runs"], 1);
  EXPECT_THAT(folder.Read("experiment.csv"), HasSubstr(",infinite,"));
}

TEST_F(ExperimentTest, ABadPlanIsRefusedBeforeAnyRun) {
  const std::vector<std::pair<Words, std::string>> cases = {
      {{"--method", "kernelgp3"}, "there is no preset"},
      {{"--method", "stdgp:seed"}, "is not PRESET:KEY=VALUE"},
      {{"--method", "euclidean"}, "none of the methods has a use for"},
      {{"--method", "stdgp,stdgp"}, "named twice"},
      {{"--method", "stdgp:preset=auto"}, "names two presets"},
      {{"--against", "euclidean"}, "is none of the methods: euclidean:kernel=biweight"},
      {{"--time-limit", "5s"}, "takes no time limit"},
      {{"--time", "f1", "--splits", "2"}, "splits 1 and 2 have the same rows"},
      {{"--method", "stdgp,stdgp:table.target=f1"}, "their errors do not compare"},
      {{"--method", "stdgp,stdgp:table.split_seed=5"}, "their errors do not compare"},
      {{"--test-fraction", "0"}, "needs test rows"},
      {{"--runs", "100000"}, "over the limit"},
      {{"absent.csv"}, "absent.csv"}};
  for (const auto& [flags, message] : cases)
    EXPECT_THAT(Client(small + flags), ExitsWith(2, message));
  EXPECT_THAT(folder.Names(), testing::ElementsAre("t.csv", "u.csv"));
}

}  // namespace
}  // namespace kgp
