#include <algorithm>
#include <csignal>

#include <absl/strings/str_split.h>
#include <sys/resource.h>

#include "tests/end_to_end/client_fixture.h"

namespace kgp {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class RunCommandsTest : public ClientFixture {
 protected:
  Ending Ask(const Words& arguments) const { return Client(arguments + cluster.Flag()); }

  std::string Detach(const Words& flags) const {
    const Ending ending = Ask(submit + Words{"--detach"} + flags);
    EXPECT_THAT(ending, ExitsWith(0));
    return ending.Lines("submitted").at(0)["run"];
  }

  nlohmann::json Show(const std::string& run) const {
    return Ask({"show", run, "--json"}).Lines("run").at(0);
  }

  static std::vector<std::string> LinesOf(const Ending& ending) {
    return absl::StrSplit(ending.out, '\n', absl::SkipEmpty());
  }

  TestCluster cluster{TestCluster::Durable{{"--lease-seconds", "0.5"}}};
};

TEST_F(RunCommandsTest, ADetachedRunSaysWhatItWaitsForAndSurvivesTheServer) {
  const Ending detached =
      Ask({"submit", "t.csv", "--detach", "--name", "größe", "--effort", "quick"});
  ASSERT_THAT(detached.out, testing::MatchesRegex("[0-9a-f]{8}\n"));
  cluster.RestartServer(SIGKILL);
  Process watcher(folder, Words{"kgp-client", "watch", "größe"} + cluster.Flag());
  watcher.AwaitText("is waiting for a worker: none is connected");
  EXPECT_THAT(Ask({"list"}).out, AllOf(HasSubstr(detached.out.substr(0, 8) + "  größe  "),
                                       HasSubstr("0/1"), HasSubstr("waiting for a worker")));
  EXPECT_THAT(Ask({"workers"}), ExitsWith(0, "No worker"));

  cluster.AddWorker(1, {"--memory-mib", "16", "--cache-mib", "8"});
  watcher.AwaitText("MiB of memory for a task: the largest has 8 MiB");
  cluster.AddWorker(2);
  EXPECT_THAT(watcher.Wait().out, HasSubstr("held_out nmse"));
  EXPECT_THAT(Ask({"show", "größe"}).out, AllOf(HasSubstr("finished"), HasSubstr("held_out nmse")));

  const std::vector<nlohmann::json> workers = Ask({"workers", "--json"}).Lines("worker");
  ASSERT_EQ(workers.size(), 2U);
  EXPECT_EQ(workers[0]["tasks_done"], 0);
  EXPECT_EQ(workers[1]["threads"], 2);
  EXPECT_GT(workers[1]["tasks_done"], 0);
}

TEST_F(RunCommandsTest, ARepeatedSubmitStartsOneRun) {
  const Words flags = {"--request-id", "nightly-1"};
  EXPECT_EQ(Detach(flags), Detach(flags));
  EXPECT_EQ(Ask({"list", "--json"}).Lines("run").size(), 1U);
}

TEST_F(RunCommandsTest, FetchWritesTablesAndWatchStartsAnywhere) {
  cluster.AddWorker();
  const Ending run = Ask({"submit", "t.csv", "--json", "--name", "a", "--generations", "3"});
  const std::vector<std::string> history = LinesOf(Ask({"fetch", "a", "--history"}));
  ASSERT_EQ(history.size(), 1U + (3 * 3));
  EXPECT_THAT(history[0], testing::StartsWith("generation,island,best_nmse,"));
  const double best = run.Lines("generation")[2]["islands"][1]["best_nmse"];
  EXPECT_THAT(history[8], testing::StartsWith(fmt::format("3,2,{},", best)));

  const std::vector<std::string> population = LinesOf(Ask({"fetch", "a", "--population"}));
  ASSERT_EQ(population.size(), 1U + (3 * 4));
  EXPECT_THAT(population[5],
              AllOf(testing::StartsWith("3,2,1,"), HasSubstr(fmt::format("{}", best))));
  ASSERT_THAT(Ask({"fetch", "a", "--front", "--out", "front.csv"}), ExitsWith(0));
  EXPECT_THAT(folder.Read("front.csv"), HasSubstr(run.Result()["front"][0]["measure"]));

  EXPECT_THAT(Ask({"watch", "a", "--from", "3", "--json"}).Lines("generation"),
              testing::ElementsAre(run.Lines("generation")[2]));
}

TEST_F(RunCommandsTest, ALiveRunIsDeletedOnlyByForce) {
  cluster.AddWorker();
  Process client(folder, endless + Words{"--name", "a"} + cluster.Flag());
  client.AwaitText("\"generation\":3,");
  EXPECT_THAT(Ask({"delete", "a"}), ExitsWith(2, "--force"));
  EXPECT_THAT(Ask({"delete", "a", "--force"}), ExitsWith(0));
  EXPECT_THAT(client.Wait(), ExitsWith(1, "was deleted"));
  EXPECT_THAT(Ask({"list"}), ExitsWith(0, "no runs"));
}

TEST_F(RunCommandsTest, ASmallRunFinishesBesideALargeOneAndItsFrozenWatcher) {
  cluster.AddWorker();
  Process watcher(folder, endless + Words{"--name", "large", "--islands", "16"} + cluster.Flag());
  watcher.AwaitText("\"generation\":1,");
  watcher.child().Signal(SIGSTOP);
  const int before = Show("large")["generation"];
  EXPECT_THAT(Ask(submit + Words{"--generations", "20"}), ExitsWith(0));
  Await([&] { return Show("large")["generation"] > before + 20; });
  EXPECT_EQ(Show("large")["state"], "searching");
  watcher.child().Signal(SIGKILL);
}

TEST_F(RunCommandsTest, AFrozenWorkersLeaseExpiresAndAStoppedOneHandsItsTaskBack) {
  // Its first task lasts far longer than this test.
  folder.Write("large.csv", AsCsv(RandomRows(3000, 3, 1)));
  ASSERT_THAT(Ask({"submit", "large.csv", "--detach", "--set", "tuning.rows=2400"}), ExitsWith(0));
  const auto await_task = [this](size_t worker) {
    Await([&] { return Ask({"workers", "--json"}).Lines("worker").at(worker)["tasks"] == 1; });
  };
  Process& leaver = cluster.AddWorker();
  await_task(0);
  leaver.child().Signal(SIGTERM);
  EXPECT_THAT(leaver.Wait(), ExitsWith(0));
  cluster.server().AwaitText("\"w0\" left");
  EXPECT_THAT(cluster.server().err(), AllOf(HasSubstr("\"w0\" handed back its tasks: 1"),
                                            testing::Not(HasSubstr("dropped"))));

  Process& frozen = cluster.AddWorker();
  await_task(0);
  frozen.child().Signal(SIGSTOP);
  cluster.server().AwaitText("\"w1\" did not renew a lease");
  Await([&] { return Ask({"workers"}).out.find("not answering") != std::string::npos; });
  frozen.child().Signal(SIGKILL);
}

TEST_F(RunCommandsTest, AWriteThatTheSystemRefusesPausesTheRunAndLosesNothing) {
  const Words spec = {"--generations", "300"};
  const std::string run = Detach(spec);
  const auto limit_files = [this](rlim_t bytes) {
    const rlimit limit{bytes, RLIM_INFINITY};
    ASSERT_EQ(prlimit(cluster.server().child().pid(), RLIMIT_FSIZE, &limit, nullptr), 0);
  };
  limit_files(std::filesystem::file_size(cluster.state_folder() + "/state.db-wal"));
  cluster.AddWorker();
  Process watcher(folder, Words{"kgp-client", "watch", run} + cluster.Flag());
  watcher.AwaitText("refused a write");
  EXPECT_THAT(Ask(submit + Words{"--detach"}), ExitsWith(1, "refused a write"));

  limit_files(RLIM_INFINITY);
  ASSERT_THAT(watcher.Wait(), ExitsWith(0));
  ASSERT_THAT(Ask({"fetch", run, "--out", "paused.kgp"}), ExitsWith(0));
  ASSERT_THAT(Client(submit + spec), ExitsWith(0));
  EXPECT_EQ(folder.Read("paused.kgp"), folder.Read("t-y.kgp"));
}

TEST_F(RunCommandsTest, ASecondServerOnTheFolderIsRefused) {
  const std::string run = Detach({});
  const Words second = {"kgp-server", "--listen", "127.0.0.1:0", "--state-dir",
                        cluster.state_folder()};
  EXPECT_THAT(Process(folder, second).Wait(), ExitsWith(1, "another kgp-server is using it"));
  EXPECT_EQ(Show(run)["run"], run);
}

TEST_F(RunCommandsTest, LogsCanBeJsonLines) {
  TestCluster logging({"--log-format", "json"});
  const std::string name = "{a} \"%v\"";
  Process worker(
      folder, Words{"env", "KGP_WORKER_NAME=" + name, "KGP_WORKER_LOG_FORMAT=json", "kgp-worker"} +
                  logging.Flag());
  const Ending run = Client(submit + Words{"--generations", "2"} + logging.Flag());
  std::map<std::string, nlohmann::json> events;
  for (const auto line :
       absl::StrSplit(logging.server().err() + worker.err(), '\n', absl::SkipEmpty())) {
    const nlohmann::json entry = nlohmann::json::parse(line);
    events[entry.at("event")] = entry;
  }
  EXPECT_EQ(events["worker_joined"]["worker"], name);
  EXPECT_EQ(events["run_finished"]["run"], run.Result()["run"]);
  EXPECT_EQ(events["run_finished"]["generations"], 2);
  EXPECT_EQ(events["working"]["program"], "kgp-worker");
  EXPECT_EQ(events["state"]["level"], "info");
}

TEST_F(RunCommandsTest, AResumeMayChangeTheTimeLimit) {
  cluster.AddWorker();
  ASSERT_THAT(Ask(submit + Words{"--name", "a", "--generations", "2"}), ExitsWith(0));
  const Words resume = {"resume", "a", "--json", "--more-generations"};
  EXPECT_EQ(Ask(resume + Words{"99000", "--time-limit", "0.2s"}).Result()["stop_reason"],
            "time_limit");
  EXPECT_EQ(Ask(resume + Words{"1", "--time-limit", "0"}).Result()["stop_reason"], "completed");
  EXPECT_EQ(Show("a")["spec"]["time_limit"], 0);
  EXPECT_THAT(Ask(resume + Words{"1", "--time-limit", "-1"}), ExitsWith(2, "time_limit"));
}

}  // namespace
}  // namespace kgp
