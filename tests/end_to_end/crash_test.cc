// Real processes under seeded schedules of faults. KGP_SCHEDULES sets how many each test plays.
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <map>
#include <thread>

#include "tests/end_to_end/client_fixture.h"

namespace kgp {
namespace {

constexpr int kFaultsInASchedule = 4;

class CrashTest : public ClientFixture, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    const Rows noisy = WithNoise(RandomRows(is_auto ? 220 : 600, 3, 1), 1, 0.1, 2);
    folder.Write("noisy.csv", AsCsv(has_classes ? InClasses(noisy, 3) : noisy));
    TestCluster cluster;
    cluster.AddWorker();
    const Ending calm = Process(folder, run + cluster.Flag()).Wait();
    ASSERT_THAT(calm, ExitsWith(0));
    calm_generations = calm.Lines("generation");
    calm_model = folder.Read("m.kgp");
  }

  void TearDown() override {
    for (const auto& [fault, count] : faults) std::cout << fault << ": " << count << '\n';
  }

  static uint32_t Schedules() {
    const char* count = std::getenv("KGP_SCHEDULES");
    return count == nullptr ? 2 : std::stoi(count);
  }

  void Begin(const Words& flags) {
    std::filesystem::remove(folder.Path("m.kgp"));
    generations.clear();
    client = std::make_unique<Process>(folder, run + flags);
    client->AwaitText("\"started\"");
  }

  // Waits for a seeded moment in this fault's part of the run. The last part may be the finishing.
  // Returns whether the client is still there.
  bool AwaitMoment(int fault, Random& random) {
    const size_t part = (calm_generations.size() / kFaultsInASchedule) + 1;
    const size_t generation =
        std::min(calm_generations.size(), (fault * part) + random.Below(part));
    const std::string line = fmt::format("\"generation\":{},", generation);
    if (generation > generations.size()) client->AwaitText(line);
    std::this_thread::sleep_for(std::chrono::milliseconds(random.Below(40)));
    return client->out().find("\"result\"") == std::string::npos;
  }

  nlohmann::json AwaitResult() {
    const Ending ending = client->Wait();
    EXPECT_THAT(ending, ExitsWith(0));
    for (const nlohmann::json& line : ending.Lines("generation")) generations.push_back(line);
    return ending.Result();
  }

  void ExpectTheCalmAnswer(uint32_t schedule) {
    AwaitResult();
    EXPECT_TRUE(folder.Read("m.kgp") == calm_model) << "under schedule " << schedule;
    EXPECT_TRUE(generations == calm_generations) << "under schedule " << schedule;
  }

  void StopAndResume(const TestCluster& cluster) {
    ASSERT_THAT(Client(Words{"stop", "it"} + cluster.Flag()), ExitsWith(0));
    const Ending shown = Client(Words{"show", "it", "--json"} + cluster.Flag());
    if (shown.Lines("run").at(0)["stop_reason"] != "stopped") return;
    ++faults["stop and resume"];
    AwaitResult();
    client = std::make_unique<Process>(
        folder, Words{"kgp-client", "resume", "it", "--json", "--out", "m.kgp", "--force"} +
                    cluster.Flag());
    client->AwaitText("\"started\"");
  }

  void Strike(TestCluster& cluster, std::vector<Process*>& workers, Random& random) {
    const size_t kind = random.Below(9);
    if (kind < 3) {
      const bool is_polite = kind == 0;
      ++faults[is_polite ? "SIGTERM to the server" : "SIGKILL to the server"];
      EXPECT_EQ(cluster.RestartServer(is_polite ? SIGTERM : SIGKILL).status, is_polite ? 0 : 137);
    } else if (kind == 3) {
      StopAndResume(cluster);
    } else {
      const int signal = random.Pick(std::array{SIGKILL, SIGKILL, SIGSTOP, SIGSTOP, SIGTERM});
      ++faults[fmt::format("signal {} to a worker", signal)];
      Process*& victim = workers[random.Below(workers.size())];
      victim->child().Signal(signal);
      if (signal == SIGSTOP) frozen.push_back(victim);
      victim = &cluster.AddWorker(1 + static_cast<int>(random.Below(3)));
    }
  }

  const bool has_classes = GetParam() == "classes";
  const bool is_auto = GetParam() != "kernelgp1";
  const Words run = Words{"kgp-client", "submit",
                          "noisy.csv",  "--json",
                          "--name",     "it",
                          "--out",      "m.kgp",
                          "--preset",   is_auto ? "auto" : "kernelgp1",
                          "--task",     has_classes ? "classification" : "regression"} +
                    (is_auto ? Words{"--generations", "12"}
                             : Words{"--islands", "3", "--population", "100", "--generations", "40",
                                     "--shard-rows", "250", "--validation", "0.1"});
  std::vector<nlohmann::json> calm_generations;
  std::string calm_model;

  std::unique_ptr<Process> client;
  std::vector<nlohmann::json> generations;
  std::vector<Process*> frozen;
  std::map<std::string, int> faults;
};

TEST_P(CrashTest, FourWorkersAndAnyFaultsGiveOneWorkersModel) {
  // Under the first, there is no fault.
  for (uint32_t schedule = 0; schedule <= Schedules(); ++schedule) {
    Random random = TestRandom((2 * schedule) + (is_auto ? 1 : 0));
    TestCluster cluster(TestCluster::Durable{{"--lease-seconds", "0.5"}});
    std::vector<Process*> workers(schedule == 0 ? 4 : 1 + random.Below(4));
    for (Process*& worker : workers) worker = &cluster.AddWorker();
    Begin(cluster.Flag());
    for (int fault = 0; schedule > 0 && fault < kFaultsInASchedule; ++fault) {
      if (AwaitMoment(fault, random)) Strike(cluster, workers, random);
    }
    ExpectTheCalmAnswer(schedule);
    for (Process* worker : std::exchange(frozen, {})) worker->child().Signal(SIGKILL);
  }
  EXPECT_THAT(faults, testing::Not(testing::IsEmpty()));
}

TEST_P(CrashTest, ALocalRunSurvivesItsChildren) {
  for (uint32_t schedule = 0; schedule < Schedules(); ++schedule) {
    Random random = TestRandom(schedule);
    Begin({});
    for (int fault = 0; fault < kFaultsInASchedule && AwaitMoment(fault, random); ++fault) {
      const std::string program = (schedule + fault) % 2 == 0 ? "kgp-server" : "kgp-worker";
      for (const pid_t child : client->Children(program)) {
        if (kill(child, SIGKILL) == 0) ++faults["SIGKILL to the local " + program];
      }
    }
    ExpectTheCalmAnswer(schedule);
  }
  EXPECT_THAT(faults, testing::Not(testing::IsEmpty()));
}

INSTANTIATE_TEST_SUITE_P(Presets, CrashTest, testing::Values("kernelgp1", "auto", "classes"),
                         [](const auto& preset) { return preset.param; });

}  // namespace
}  // namespace kgp
