// One run, its client and its workers, under a seeded schedule of faults and a made-up clock.
#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "common/data/sampling.h"
#include "common/spec/spec.h"
#include "server/search/archipelago.h"
#include "tests/server/service/hand_server.h"
#include "tests/support/matchers.h"

namespace kgp {
namespace {

constexpr size_t kSimulatedRows = 24;
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr uint32_t kSchedules = 200;
#else
constexpr uint32_t kSchedules = 1200;
#endif

// What all schedules have met with between them.
struct Tally {
  int crashes = 0;
  int lost_messages = 0;
  int repeated_messages = 0;
  int refused_saves = 0;
  int resumes = 0;
  // By how many stages had been saved.
  std::map<uint32_t, int> crashes_by_stage;
  // Leases made while another island's task was out for a different generation.
  int overlaps = 0;
  int greatest_lead = 0;
};

// What the client ends up with.
struct Keepsake {
  std::string model;
  std::string generations;
  size_t runs = 0;

  bool operator==(const Keepsake&) const = default;
};

// What the schedules of one spec share.
struct Scenario {
  explicit Scenario(std::string_view json) : spec(SpecWith(json)) {
    for (uint32_t island = 0; island < spec.islands(); ++island) {
      for (uint32_t generation = 1; generation <= spec.generations(); ++generation) {
        Random random(spec.seed(), Purpose::kQueryRows, island, generation);
        trials[SampleRows(kSimulatedRows, spec.queries(), random)] = {island, generation};
      }
    }
  }

  v1::RunSpec spec;
  Rows rows = Classifies(spec) ? InClasses(RandomRows(kSimulatedRows, 2, 1), 3)
                               : RandomRows(kSimulatedRows, 2, 1);
  // A task of measures gives away its island and generation by its query rows.
  std::map<std::vector<uint32_t>, std::pair<size_t, int>> trials;
  TaskMemo answers;
  Tally tally;
};

class Simulation {
 public:
  // With the seed 0, nothing goes wrong.
  Simulation(Scenario& scenario, uint32_t seed)
      : scenario_(scenario),
        random_(TestRandom(seed)),
        is_calm_(seed == 0),
        is_monitored_(seed % 2 == 1),
        request_(Upload(*database_, scenario.rows, scenario.spec)),
        workers_(is_calm_ ? 1 : 1 + random_.Below(4)),
        reached_(scenario.spec.islands()) {
    request_.set_request_id("once");
  }

  Keepsake Play() {
    for (int step = 0; step < 100'000 && keepsake_.model.empty(); ++step) {
      now_ += std::chrono::milliseconds(random_.Below(300));
      if (Fault(0.004)) Crash();
      if (Fault(0.01)) FillDisk(true);
      if (is_disk_full_ && random_.Chance(0.2)) FillDisk(false);
      if (random_.Chance(0.2)) KeepHouse();
      for (int turn = 0; turn < 3 && random_.Chance(0.7); ++turn)
        server_->coordinator.DoBackgroundTask();
      if (random_.Chance(0.1)) ActAsClient();
      ActAsWorker(workers_[random_.Below(workers_.size())]);
      while (!network_.empty() && network_.begin()->first <= now_) {
        network_.extract(network_.begin()).mapped()();
      }
    }
    return keepsake_;
  }

 private:
  struct Worker {
    // Zero while it is down.
    uint64_t id = 0;
    std::vector<std::pair<v1::Task, v1::WorkRequest>> in_hand;
    // Leases that the server may still hold it to.
    std::set<uint64_t> open;
    Time frozen_until;
  };

  bool Fault(double chance) { return !is_calm_ && random_.Chance(chance); }

  void Send(const std::function<void()>& delivery) {
    if (Fault(0.02)) {
      ++scenario_.tally.lost_messages;
      return;
    }
    const bool repeats = Fault(0.1);
    scenario_.tally.repeated_messages += repeats ? 1 : 0;
    for (int copy = 0; copy < (repeats ? 2 : 1); ++copy) {
      network_.emplace(now_ + std::chrono::seconds(Fault(0.1) ? random_.Below(30) : 0), delivery);
    }
  }

  void Crash() {
    ++scenario_.tally.crashes;
    if (const auto record = RunStore(*database_).Find(run_); record.ok())
      ++scenario_.tally.crashes_by_stage[record->stages()];
    server_ = std::make_unique<HandServer>(*database_, now_, RunLimits(), is_monitored_);
    std::ranges::fill(workers_, Worker());
  }

  void FillDisk(bool is_full) {
    is_disk_full_ = is_full;
    EXPECT_THAT(database_->ExecuteScript(fmt::format("PRAGMA query_only = {}", is_full)), IsOk());
  }

  void KeepHouse() {
    server_->coordinator.Tick();
    server_->keeper.ActivateNext().IgnoreError();
    if (random_.Chance(0.3) && !server_->keeper.Save().ok()) ++scenario_.tally.refused_saves;
  }

  void ActAsWorker(Worker& worker) {
    Coordinator& coordinator = server_->coordinator;
    if (worker.id == 0) {
      v1::WorkerHello hello;
      hello.set_worker(++last_worker_);
      worker.id = coordinator.Join(hello, "");
    }
    if (Fault(0.01)) return Kill(worker);
    if (Fault(0.01)) worker.frozen_until = now_ + std::chrono::seconds(random_.Below(40));
    if (now_ < worker.frozen_until) return;

    v1::RenewRequest renewal;
    renewal.set_worker(worker.id);
    for (const auto& [task, answer] : worker.in_hand) renewal.add_tasks(task.id());
    Send([this, renewal] { server_->coordinator.Renew(renewal); });
    if (!worker.in_hand.empty() && random_.Chance(0.6)) Answer(worker);
    if (worker.in_hand.size() == 3) return;
    if (std::optional<v1::Task> task = coordinator.AwaitTask(worker.id, {})) {
      Observe(*task);
      worker.open.insert(task->id());
      if (!Fault(0.01))
        worker.in_hand.emplace_back(*task, scenario_.answers.To(*task, coordinator));
    }
  }

  void Kill(Worker& worker) {
    Coordinator& coordinator = server_->coordinator;
    if (random_.Chance(0.3)) coordinator.Leave(worker.id);
    v1::WorkerHello hello;
    hello.set_worker(worker.id);
    // Each lease has a stream of its own.
    for (const uint64_t task_id : worker.open) {
      coordinator.Disconnect(coordinator.Join(hello, ""), task_id);
    }
    coordinator.Disconnect(std::exchange(worker, {}).id, std::nullopt);
  }

  void Answer(Worker& worker) {
    std::swap(worker.in_hand[random_.Below(worker.in_hand.size())], worker.in_hand.back());
    Send([this, &worker, id = worker.id, done = worker.in_hand.back()] {
      // A message cannot outlive its connection.
      if (worker.id != id) return;
      worker.open.erase(done.first.id());
      if (const auto trial = TrialOf(done.first)) {
        reached_[trial->first] = std::max(reached_[trial->first], trial->second);
      }
      server_->coordinator.Complete(id, done.second);
    });
    worker.in_hand.pop_back();
  }

  std::optional<std::pair<size_t, int>> TrialOf(const v1::Task& task) const {
    const auto& rows = task.smooth().query_rows();
    const auto found = scenario_.trials.find({rows.begin(), rows.end()});
    if (rows.empty() || found == scenario_.trials.end()) return std::nullopt;
    return found->second;
  }

  void Observe(const v1::Task& leased) {
    const auto trial = TrialOf(leased);
    if (!trial) return;
    Tally& tally = scenario_.tally;
    tally.greatest_lead = std::max(tally.greatest_lead, trial->second - std::ranges::min(reached_));
    for (const Worker& worker : workers_) {
      for (const auto& [task, answer] : worker.in_hand) {
        const auto other = TrialOf(task);
        if (other && other->first != trial->first && other->second != trial->second)
          ++tally.overlaps;
      }
    }
  }

  // It repeats each request until an answer gets through.
  void ActAsClient() {
    RunKeeper& keeper = server_->keeper;
    if (run_.empty()) {
      const absl::StatusOr<std::string> run = keeper.Submit(request_, 0);
      if (run.ok() && !Fault(0.4)) run_ = *run;
    } else if (resume_) {
      // It is refused if the run was complete before the stop arrived.
      const absl::Status status = keeper.Resume(*resume_).status();
      if ((status.ok() || absl::IsInvalidArgument(status)) && !Fault(0.4)) resume_.reset();
    } else if (Fault(0.02)) {
      keeper.Stop(run_).IgnoreError();
      if (random_.Chance(0.5)) WantResume();
    } else {
      Watch();
    }
  }

  void Watch() {
    const RunReader::News news = server_->reader.NewsOf(run_, events_seen_).value();
    events_seen_ += static_cast<uint32_t>(news.events.size());
    for (const v1::RunEvent& event : news.events) {
      if (event.has_generation()) keepsake_.generations += event.SerializeAsString();
    }
    if (!news.has_ended) return;
    const v1::RunInfo info = server_->reader.Describe(run_).value().info();
    if (info.state() == v1::RUN_STATE_FINISHED && info.stop_reason() != v1::STOP_REASON_STOPPED) {
      keepsake_.model = server_->reader.Model(run_).value();
      keepsake_.runs = server_->reader.List().value().size();
      return;
    }
    // Bad luck can look just like a task that kills workers.
    EXPECT_THAT(info.failure(), testing::AnyOf("", testing::HasSubstr("was lost with")));
    WantResume();
  }

  void WantResume() {
    resume_.emplace().set_run(run_);
    resume_->set_request_id(std::to_string(++scenario_.tally.resumes));
  }

  Scenario& scenario_;
  Random random_;
  bool is_calm_;
  // Such a server tunes the baseline during the search.
  bool is_monitored_;
  Time now_;
  std::multimap<Time, std::function<void()>> network_;

  std::unique_ptr<Database> database_ = DatabaseInMemory();
  bool is_disk_full_ = false;
  std::unique_ptr<HandServer> server_ =
      std::make_unique<HandServer>(*database_, now_, RunLimits(), is_monitored_);

  v1::SubmitRequest request_;
  std::string run_;
  std::optional<v1::ResumeRequest> resume_;
  uint32_t events_seen_ = 0;
  Keepsake keepsake_;

  std::vector<Worker> workers_;
  uint64_t last_worker_ = 0;
  // By island: the last generation for which any result has arrived.
  std::vector<int> reached_;
};

Tally PlaySchedules(std::string_view spec) {
  Scenario scenario(spec);
  const Keepsake calm = Simulation(scenario, 0).Play();
  EXPECT_EQ(calm.runs, 1U);
  for (uint32_t seed = 1; seed <= kSchedules && !testing::Test::HasFailure(); ++seed) {
    EXPECT_TRUE(Simulation(scenario, seed).Play() == calm) << "under schedule " << seed;
  }
  const Tally& tally = scenario.tally;
  for (const int count : {tally.crashes, tally.lost_messages, tally.repeated_messages,
                          tally.refused_saves, tally.resumes}) {
    EXPECT_GT(count, kSchedules / 10);
  }
  return tally;
}

TEST(SimulationTest, KernelGp1GivesOneAnswerWhileItsIslandsOverlapWithinTheLead) {
  const Tally tally = PlaySchedules(
      R"({"islands": 3, "population": 4, "generations": 9, "queries": 5, "shard_rows": 12,
          "migration": {"interval": 3, "count": 1}})");
  EXPECT_GT(tally.overlaps, kSchedules);
  EXPECT_EQ(tally.greatest_lead, Archipelago::kMaxLead);
}

void ExpectACrashInEachStage(const Tally& tally) {
  // Five of auto's own, and the baseline.
  for (uint32_t saved = 0; saved < 6; ++saved)
    EXPECT_TRUE(tally.crashes_by_stage.contains(saved)) << saved;
}

TEST(SimulationTest, AutoGivesOneAnswer) {
  ExpectACrashInEachStage(PlaySchedules(
      R"({"preset": "auto", "population": 2, "generations": 8, "tuning": {"stall": 4}})"));
}

TEST(SimulationTest, AutoGivesOneAnswerForClasses) {
  ExpectACrashInEachStage(PlaySchedules(
      R"({"preset": "auto", "task": "classification", "population": 2, "generations": 4})"));
}

}  // namespace
}  // namespace kgp
