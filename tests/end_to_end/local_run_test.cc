#include <csignal>
#include <filesystem>
#include <set>

#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <sys/resource.h>

#include "tests/end_to_end/client_fixture.h"

namespace kgp {
namespace {

using LocalRunTest = ClientFixture;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

bool Exists(pid_t pid) { return std::filesystem::exists("/proc/" + std::to_string(pid)); }

// An orphan may linger as a zombie, which has no program.
bool IsRunning(pid_t pid) {
  std::error_code gone;
  return !std::filesystem::read_symlink("/proc/" + std::to_string(pid) + "/exe", gone).empty();
}

std::vector<pid_t> AwaitSearch(Process& client) {
  client.AwaitText("\"generation\":3,");
  return {client.Children("kgp-server").at(0), client.Children("kgp-worker").at(0)};
}

TEST_F(LocalRunTest, CtrlCSavesTheBestSoFarAndWaitsForTheChildren) {
  Process client(folder, endless);
  const std::vector<pid_t> children = AwaitSearch(client);
  client.child().Signal(SIGINT);
  const Ending ending = client.Wait();
  ASSERT_THAT(ending, ExitsWith(130));
  for (const pid_t child : children) EXPECT_FALSE(Exists(child));
  EXPECT_THAT(client.Offspring(), IsEmpty());

  EXPECT_EQ(ending.Result()["stop_reason"], "stopped");
  const std::string cut = ending.Result()["generations"].dump();
  ASSERT_THAT(Client(submit + Words{"--generations", cut, "--out", "replay.kgp"}), ExitsWith(0));
  EXPECT_EQ(folder.Read("t-y.kgp"), folder.Read("replay.kgp"));
}

TEST_F(LocalRunTest, AFileThatAppearsMeanwhileIsKeptAndSoIsTheModel) {
  Process client(folder, endless);
  AwaitSearch(client);
  folder.Write("t-y.kgp", "someone else's");
  client.child().Signal(SIGTERM);
  const Ending ending = client.Wait();
  EXPECT_THAT(ending, ExitsWith(1, "File exists. The model is in run-"));
  EXPECT_EQ(folder.Read("t-y.kgp"), "someone else's");
  EXPECT_EQ(Predict(ending.Result()["model"], "t.csv").size(), rows.count());
}

TEST_F(LocalRunTest, ASecondCtrlCQuitsAtOnce) {
  Process client(folder, endless);
  const std::vector<pid_t> children = AwaitSearch(client);
  // With its worker frozen, the run cannot finish.
  kill(children[1], SIGSTOP);
  client.child().Signal(SIGINT);
  client.AwaitText("Ctrl-C again");
  client.child().Signal(SIGINT);
  EXPECT_THAT(client.Wait(), ExitsWith(130));
  for (const pid_t child : children) EXPECT_FALSE(Exists(child));
  EXPECT_THAT(client.Offspring(), IsEmpty());
  EXPECT_THAT(folder.Names(), ElementsAre("t.csv"));
}

TEST_F(LocalRunTest, TheChildrenEndWithAKilledClient) {
  Process client(folder, endless);
  const std::vector<pid_t> children = AwaitSearch(client);
  client.child().Signal(SIGKILL);
  EXPECT_NO_THROW(Await([&] { return !IsRunning(children[0]) && !IsRunning(children[1]); }));
}

TEST_F(LocalRunTest, TheNextClientRemovesAKilledOnesFolderAndNoOther) {
  const ScratchFolder shared;
  const Words with_shared = {"env", "TMPDIR=" + shared.Path()};
  const Words quick =
      with_shared + Words{"kgp-client"} + submit + Words{"--measure", "1", "--force"};
  std::filesystem::create_directory(shared.Path("kgp.backup"));
  Process client(folder, with_shared + endless);
  AwaitSearch(client);
  ASSERT_THAT(Process(folder, quick).Wait(), ExitsWith(0));
  EXPECT_EQ(shared.Names().size(), 2U);
  client.child().Signal(SIGKILL);
  client.Wait();
  ASSERT_THAT(Process(folder, quick).Wait(), ExitsWith(0));
  EXPECT_THAT(shared.Names(), ElementsAre("kgp.backup"));
}

TEST_F(LocalRunTest, ATaskIsTriedEvenIfItSeemsNotToFit) {
  const Words little = {"env", "KGP_WORKER_MEMORY_MIB=16", "KGP_WORKER_CACHE_MIB=8", "kgp-client"};
  EXPECT_THAT(Process(folder, little + submit + Words{"--generations", "2"}).Wait(), ExitsWith(0));
}

TEST_F(LocalRunTest, AChildThatKeepsDyingIsAFailure) {
  Process client(folder, endless);
  AwaitSearch(client);
  Await([&] {
    for (const pid_t server : client.Children("kgp-server")) kill(server, SIGKILL);
    return client.child().Poll().has_value();
  });
  EXPECT_THAT(client.Wait(), ExitsWith(1, "the local server died 10 times"));
  EXPECT_THAT(client.Offspring(), IsEmpty());
}

TEST_F(LocalRunTest, AKilledClientsRunGoesOnFromItsStateFolder) {
  const Words kept = {"--state-dir", "runs"};
  Process client(folder, endless + kept + Words{"--name", "first"});
  AwaitSearch(client);
  EXPECT_THAT(Client(Words{"list"} + kept), ExitsWith(1, "another kgp-server is using it"));
  client.child().Signal(SIGKILL);
  // Its lock goes only once all of its threads have.
  Await([&] { return Client(Words{"list"} + kept).status == 0; });

  ASSERT_THAT(Client(Words{"stop", "first"} + kept), ExitsWith(0));
  const Ending resumed = Client(
      Words{"resume", "first", "--more-generations", "4", "--json", "--out", "m.kgp"} + kept);
  ASSERT_THAT(resumed, ExitsWith(0));
  EXPECT_EQ(resumed.Lines("generation").size(), 4U);
  ASSERT_GE(resumed.Result()["generations"], 7);
  ASSERT_THAT(Client(submit + Words{"--generations", resumed.Result()["generations"].dump()}),
              ExitsWith(0));
  EXPECT_EQ(folder.Read("m.kgp"), folder.Read("t-y.kgp"));
  EXPECT_THAT(Client({"list", "--state-dir", "."}), ExitsWith(2, "is not a state folder"));
}

TEST_F(LocalRunTest, SettingsForASharedServerDoNotReachThePrivateOne) {
  const Words settings = {"env", "KGP_SERVER_MAX_ACTIVE_RUNS=x", "KGP_TOKEN=secret",
                          "KGP_WORKER_TLS_CA=absent.pem", "kgp-client"};
  EXPECT_THAT(Process(folder, settings + submit + Words{"--generations", "2"}).Wait(),
              ExitsWith(0));
}

TEST_F(LocalRunTest, APipeGetsPlainLinesAndATerminalALiveView) {
  const std::string command =
      "kgp-client submit t.csv --preset kernelgp1 --population 40 --generations 3 --force";
  const Ending piped = Process(folder, {"sh", "-c", command}).Wait();
  EXPECT_THAT(piped, ExitsWith(0, "\ngeneration 2/3: best NMSE"));
  EXPECT_THAT(piped.err, testing::Not(HasSubstr("\x1b")));
  EXPECT_THAT(piped.out, testing::AllOf(testing::StartsWith("The search ended after 3 generations"),
                                        HasSubstr("Euclidean"), HasSubstr("training nmse")));

  const Ending shown = Process(folder, {"script", "-qec", command, "/dev/null"}).Wait();
  EXPECT_THAT(shown.out, HasSubstr("\r\ngeneration 2/3\r\nisland "));
}

TEST_F(LocalRunTest, ARunThatTakesAWhileSaysWhatItExpectsAndHowLongIsLeft) {
  const std::string command =
      "kgp-client submit t.csv --preset kernelgp1 --generations 100000 --time-limit 2 --force";
  const Ending shown = Process(folder, {"script", "-qec", command, "/dev/null"}).Wait();
  EXPECT_THAT(shown.out,
              testing::ContainsRegex("Expect about .* of one core's time, and up to .* MiB"));
  EXPECT_THAT(shown.out, testing::ContainsRegex("-\\] searching: [0-9]+%, about [12] s left"));
  const Ending json = Process(folder, {"sh", "-c", command + " --json"}).Wait();
  EXPECT_THAT(json.out, HasSubstr(R"("forecast":{"core_seconds":)"));
  EXPECT_THAT(json.out, testing::ContainsRegex(
                            R"("type":"progress","phase":"search",[^}]*"seconds_left":[01])"));
}

TEST_F(LocalRunTest, ADryRunPrintsAConfigThatRepeatsTheRun) {
  const Words flags = {"--generations", "3",   "--target",     "f2",  "--test-fraction", "0.2",
                       "--queries",     "all", "--validation", "0.2", "--seed",          "0"};
  const Ending dry = Client(submit + flags + Words{"--dry-run"});
  EXPECT_THAT(folder.Names(), ElementsAre("t.csv"));
  folder.Write("config.json", dry.out);
  EXPECT_EQ(Client(submit + flags + Words{"--out", "flags.kgp"}).Result()["validation"]["rows"],
            22);
  ASSERT_THAT(Client({"submit", "t.csv", "--config", "config.json"}), ExitsWith(0));
  EXPECT_EQ(folder.Read("t-f2.kgp"), folder.Read("flags.kgp"));
}

TEST_F(LocalRunTest, BadInputGivesStatus2AndNoOutput) {
  folder.Write("ragged.csv", AsCsv(rows) + "1,2\n");
  folder.Write("typo.csv", AsCsv(rows) + "1,2,x,4\n");
  folder.Write("short.csv", "a,y\n1,2\n");
  folder.Write("config.json", R"({"generatons": 3})");
  ASSERT_THAT(Client(submit + Words{"--measure", std::string(kManhattan), "--out", "m.kgp"}),
              ExitsWith(0));
  const std::vector<std::string> files = folder.Names();

  const std::vector<std::pair<Words, std::string>> cases = {
      {{"submit", "absent.csv"}, "cannot read absent.csv: No such file"},
      {submit + Words{"--target", "price"}, "t.csv, line 1: there is no column \"price\""},
      {{"submit", "ragged.csv"}, "ragged.csv, line 142: the row has 2 cells"},
      {{"submit", "typo.csv"}, "typo.csv, line 142, column \"f3\""},
      {{"submit", "short.csv"}, "short.csv has too few rows"},
      {submit + Words{"--test", "typo.csv"}, "typo.csv, line 142"},
      {submit + Words{"--test", "t.csv", "--test-fraction", "0.1"}, "not from both"},
      {submit + Words{"--config", "config.json"}, "generatons"},
      {submit + Words{"--measure", "(add 1 2"}, "closing bracket"},
      {submit + Words{"--islands", "many"}, "--islands: \"many\" is not a whole number"},
      {submit + Words{"--out", "m.kgp"}, "Pass --force"},
      {submit + Words{"--out", "t.csv", "--force"}, "is an input"},
      {submit + Words{"--out", "absent/m.kgp"}, "cannot write absent/m.kgp"},
      {submit + Words{"--test", ""}, "--test: the value is empty"},
      {submit + Words{"--detach"}, "--detach needs somewhere"},
      {submit + Words{"--server", "unix:s", "--state-dir", "runs"}, "excludes"},
      {{"list"}, "say where the runs are"},
      {{"fetch", "a", "--state-dir", "runs"}, "--out is required"},
      {submit + Words{"--frobnicate"}, "--frobnicate"},
      {{"predict", "m.kgp", "typo.csv"}, "typo.csv, line 142"},
      {{"predict", "m.kgp", "short.csv"}, "no column \"f1\", \"f2\", \"f3\""},
      {{"score", "t.csv", "t.csv"}, "t.csv: this is not a kgp model"},
      {{}, "[OPTIONS] [SUBCOMMAND]"},
  };
  for (const auto& [arguments, message] : cases) {
    const Ending ending = Client(arguments);
    EXPECT_THAT(ending, ExitsWith(2, message));
    EXPECT_EQ(ending.out, "") << message;
  }
  EXPECT_EQ(folder.Names(), files);
}

TEST_F(LocalRunTest, AFullDiskIsAFailure) {
  ASSERT_THAT(Client(submit + Words{"--measure", "1"}), ExitsWith(0));
  EXPECT_THAT(Process(folder, {"sh", "-c", "kgp-client predict t-y.kgp t.csv >/dev/full"}).Wait(),
              ExitsWith(1, "No space left"));
}

TEST_F(LocalRunTest, OnlyItsOwnerMayReadAFileThatHoldsTheRows) {
  folder.Write("submit.kgp", "open to all");
  const std::string script = R"(set -e; umask 022
      kgp-client submit t.csv --preset kernelgp1 --population 9 --generations 1 --state-dir runs --name a --out submit.kgp --force
      kgp-client resume a --state-dir runs --more-generations 1 --out resume.kgp
      kgp-client fetch a --state-dir runs --out fetch.kgp
      kgp-client refit fetch.kgp t.csv --out refit.kgp
      kgp-client export fetch.kgp --out export.py
      kgp-client export fetch.kgp --out formula.tex)";
  ASSERT_THAT(Process(folder, {"sh", "-c", script}).Wait(), ExitsWith(0));
  const auto mode = [this](const char* name) {
    return static_cast<int>(std::filesystem::status(folder.Path(name)).permissions());
  };
  for (const char* name : {"submit.kgp", "resume.kgp", "fetch.kgp", "refit.kgp", "export.py"})
    EXPECT_EQ(mode(name), 0600) << name;
  EXPECT_EQ(mode("formula.tex"), 0644);
}

TEST_F(LocalRunTest, CtrlCSavesARunThatAFullDiskHasPaused) {
  Process client(folder, endless);
  const rlimit none{1, RLIM_INFINITY};
  ASSERT_EQ(prlimit(AwaitSearch(client).front(), RLIMIT_FSIZE, &none, nullptr), 0);
  client.AwaitText("refused a write");
  client.child().Signal(SIGINT);
  const Ending ending = client.Wait();
  ASSERT_THAT(ending, ExitsWith(130));
  const std::string cut = ending.Result()["generations"].dump();
  ASSERT_THAT(Client(submit + Words{"--generations", cut, "--out", "replay.kgp"}), ExitsWith(0));
  EXPECT_EQ(folder.Read("t-y.kgp"), folder.Read("replay.kgp"));
}

TEST_F(LocalRunTest, ADryRunGivesTheRunsWarningsAboutItsInput) {
  folder.Write("constant.csv", AsCsv(WithNoise(rows, 0, 0, 1)));
  const std::string classes = AsCsv(InClasses(rows, 2));
  folder.Write("twice.csv", classes + classes);
  folder.Write("odd.csv", "f1,f2,f3,y\n,0,0,1\n99,0,0,7\n");
  const auto warnings = [this](const Words& flags) {
    std::multiset<std::string> lines;
    for (const absl::string_view line :
         absl::StrSplit(Client(Words{"submit", "--force"} + flags).err, '\n')) {
      if (absl::StartsWith(line, "warning: ")) lines.emplace(line);
    }
    return lines;
  };
  for (const auto& [flags, count] : {std::pair{Words{"constant.csv"}, 1U},
                                     {Words{"twice.csv", "--cost", "1", "--sigma", "1", "--set",
                                            "exact_rows=200", "--test", "odd.csv"},
                                      5U}}) {
    const std::multiset<std::string> dry = warnings(flags + Words{"--dry-run"});
    EXPECT_THAT(dry, testing::SizeIs(count));
    EXPECT_EQ(dry, warnings(flags));
  }
}

}  // namespace
}  // namespace kgp
