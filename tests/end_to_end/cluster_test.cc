#include <csignal>

#include "tests/end_to_end/client_fixture.h"

namespace kgp {
namespace {

class ClusterTest : public ClientFixture {
 protected:
  const Words islands =
      submit + Words{"--islands", "3", "--generations", "21", "--shard-rows", "50"};
};

// How often an island's best, on arrival of immigrants, is what its neighbour had an epoch before.
int BestsFromAbroad(const Ending& run) {
  const std::vector<nlohmann::json> generations = run.Lines("generation");
  int count = 0;
  for (size_t generation = 10; generation <= generations.size(); generation += 5) {
    for (size_t island = 0; island < 3; ++island) {
      const auto& here = generations[generation - 1]["islands"][island];
      const auto& there = generations[generation - 6]["islands"][(island + 2) % 3];
      if (here["best_measure"] == there["best_measure"]) ++count;
    }
  }
  return count;
}

TEST_F(ClusterTest, OneWorkerAndThreeGiveTheSameModel) {
  TestCluster one;
  one.AddWorker();
  const Ending alone = Client(islands + one.Flag() + Words{"--out", "one.kgp"});
  ASSERT_THAT(alone, ExitsWith(0));

  TestCluster three;
  for (const int threads : {1, 2, 1}) three.AddWorker(threads);
  const Ending together = Client(islands + three.Flag() + Words{"--out", "three.kgp"});
  ASSERT_THAT(together, ExitsWith(0));
  EXPECT_EQ(folder.Read("one.kgp"), folder.Read("three.kgp"));
  EXPECT_EQ(alone.Lines("generation"), together.Lines("generation"));

  EXPECT_NE(Client(islands + three.Flag() + Words{"--seed", "2"}).Result()["measure"],
            together.Result()["measure"]);
}

TEST_F(ClusterTest, ARefitOnAServerSolvesALargeTableAsOneLocalThreadDoes) {
  const Words written = {"--measure", "(ridge 0.01 (decay (sum (gap value))))"};
  ASSERT_THAT(Client(Words{"submit", "t.csv", "--out", "old.kgp"} + written), ExitsWith(0));
  folder.Write("many.csv", AsCsv(WithNoise(RandomRows(5000, rows.features(), 2), 1, 0.1, 3)));
  const Words refit = {"refit", "old.kgp", "many.csv", "--out"};
  ASSERT_THAT(Client(refit + Words{"local.kgp", "--threads", "1"}), ExitsWith(0));

  TestCluster cluster;
  for (const int threads : {2, 1}) cluster.AddWorker(threads);
  ASSERT_THAT(Client(refit + Words{"remote.kgp"} + cluster.Flag()), ExitsWith(0));
  EXPECT_TRUE(folder.Read("remote.kgp") == folder.Read("local.kgp"));
  EXPECT_EQ(Client(Words{"list", "--json"} + cluster.Flag()).Lines("run").at(0)["rows"], 5000);
}

TEST_F(ClusterTest, ElitesMigrate) {
  TestCluster cluster;
  cluster.AddWorker(2);
  const Words run = submit + cluster.Flag() + Words{"--islands", "3", "--force", "--topology"};
  const Ending ring = Client(run + Words{"ring"});
  const Ending complete = Client(run + Words{"complete"});
  const Ending none = Client(run + Words{"none"});
  const auto arrivals = [](const Ending& ending, size_t generation) {
    return ending.Lines("generation").at(generation - 1)["islands"][0]["immigrants"];
  };
  EXPECT_EQ(arrivals(ring, 9), 0);
  EXPECT_EQ(arrivals(ring, 10), 2);
  EXPECT_EQ(arrivals(complete, 10), 4);
  EXPECT_EQ(arrivals(none, 10), 0);
  EXPECT_GT(BestsFromAbroad(ring), 0);
  EXPECT_EQ(BestsFromAbroad(none), 0);
}

TEST_F(ClusterTest, AKilledWorkersTasksAreReissued) {
  TestCluster cluster;
  Process& doomed = cluster.AddWorker(2);
  // Frozen, it takes tasks and never answers.
  doomed.child().Signal(SIGSTOP);
  Process client(folder, Words{"kgp-client"} + islands + cluster.Flag());
  client.AwaitText("started");
  cluster.AddWorker();
  doomed.child().Signal(SIGKILL);
  cluster.server().AwaitText("dropped a task");
  ASSERT_THAT(client.Wait(), ExitsWith(0));
  ASSERT_THAT(Client(islands + Words{"--out", "calm.kgp"}), ExitsWith(0));
  EXPECT_EQ(folder.Read("t-y.kgp"), folder.Read("calm.kgp"));
}

TEST_F(ClusterTest, CtrlCDetachesAndTheRunCanBeWatchedStoppedAndFetched) {
  TestCluster cluster;
  cluster.AddWorker();
  Process client(folder, endless + cluster.Flag());
  client.AwaitText("\"generation\":3,");
  client.child().Signal(SIGINT);
  const Ending detached = client.Wait();
  const std::string run = detached.Lines("started").at(0)["run"];
  EXPECT_THAT(detached,
              ExitsWith(130, "kgp-client watch " + run + " --server " + cluster.address()));

  const Words fetch = Words{"fetch", run, "--out", "m.kgp"} + cluster.Flag();
  EXPECT_THAT(Client(fetch), ExitsWith(1, "has not finished"));
  EXPECT_THAT(Client(Words{"stop", run} + cluster.Flag()), ExitsWith(0));
  const Ending watched = Client(Words{"watch", run, "--json"} + cluster.Flag());
  EXPECT_EQ(watched.Result()["generations"], watched.Lines("generation").size());
  EXPECT_THAT(Client(fetch), ExitsWith(0));
  EXPECT_EQ(Predict("m.kgp", "t.csv").size(), rows.count());
  EXPECT_THAT(Client(Words{"watch", "nope"} + cluster.Flag()), ExitsWith(2, "no run \"nope\""));
}

TEST_F(ClusterTest, AMissingOrLostServerGivesStatus3) {
  EXPECT_THAT(Client(submit + Words{"--server", "unix:" + folder.Path("socket")}),
              ExitsWith(3, "no kgp-server answers"));
  TestCluster cluster;
  Process client(folder, endless + cluster.Flag() + Words{"--reconnect-seconds", "0"});
  client.AwaitText("started");
  cluster.server().child().Signal(SIGTERM);
  EXPECT_THAT(client.Wait(), ExitsWith(3, "lost the server"));
  EXPECT_THAT(cluster.server().Wait(), ExitsWith(0));

  TestCluster killed;
  Process patient(folder, endless + killed.Flag() + Words{"--reconnect-seconds", "1"});
  patient.AwaitText("started");
  killed.server().child().Signal(SIGKILL);
  EXPECT_THAT(patient.Wait(),
              testing::AllOf(ExitsWith(3, "again for up to 1 s"), ExitsWith(3, "lost the server")));
}

TEST_F(ClusterTest, AWorkerWaitsForItsServerAndEndsCleanly) {
  const std::string address = "unix:" + folder.Path("socket");
  Process worker(folder, {"env", "KGP_WORKER_SERVER=" + address, "kgp-worker"});
  worker.AwaitText("waiting for");
  const Process server(folder, {"env", "KGP_SERVER_LISTEN=" + address, "kgp-server"});
  EXPECT_THAT(Process(folder, Words{"env", "KGP_SERVER=" + address, "kgp-client"} + islands).Wait(),
              ExitsWith(0));
  EXPECT_THAT(server.err(), testing::HasSubstr("finished"));
  EXPECT_THAT(Process(folder, {"kgp-server", "--listen", address, "--state-dir", "other"}).Wait(),
              ExitsWith(1, "in use"));
  worker.child().Signal(SIGTERM);
  EXPECT_THAT(worker.Wait(), ExitsWith(0));
}

TEST_F(ClusterTest, AServerRefusesATakenPortAndAnOpenAddress) {
  const TestCluster cluster;
  EXPECT_THAT(Process(folder, {"kgp-server", "--listen", cluster.address()}).Wait(),
              ExitsWith(1, "cannot listen"));
  EXPECT_THAT(Process(folder, {"kgp-server", "--listen", "0.0.0.0:0"}).Wait(),
              ExitsWith(2, "--insecure"));
}

}  // namespace
}  // namespace kgp
