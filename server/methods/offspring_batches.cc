#include "server/methods/offspring_batches.h"

#include <limits>

#include "common/measure/head.h"
#include "common/measure/idle_zips.h"
#include "common/selection/splitting.h"
#include "common/spec/search_space.h"
#include "server/jobs/direct_job.h"
#include "server/jobs/program_numbers.h"
#include "server/methods/forecast.h"

namespace kgp {
namespace {

// Each batch is twice the one before. Small ones make small tasks, which cost the server more, and
// other islands have work for the meantime. So the first has this many programs for each island.
constexpr size_t kFirstBatch = 100;

// It keeps no reference to the run. One thread may breed while another fills in the earlier jobs.
class OffspringBatches {
 public:
  OffspringBatches(Context& run, Trial trial)
      : offspring_(std::move(trial.offspring)),
        head_(HeadOf(run.spec)),
        shards_(run.MeasurePool()),
        // Each job is a pass over the shards, which a worker's cache may not hold.
        next_size_(shards_.addresses.size() == 1 ? kFirstBatch * run.spec.islands() : SIZE_MAX),
        numbers_(run.spec.population()) {
    const MeasurePlan& plan = run.plan.measures;
    const Rows& training = run.data.training;
    if (head_ == Op::kDirect && trial.query_rows.size() == plan.pool.size()) {
      for (const uint32_t row : plan.pool) total_weight_ += training.weight(row);
      return;
    }
    const std::vector<uint32_t> rows = plan.tenths.empty()
                                           ? std::move(trial.query_rows)
                                           : Gather(plan.query_rows, trial.query_rows);
    Queries& queries = queries_.emplace(Queries{.rows = Gather(training, Gather(plan.pool, rows)),
                                                .numbers = rows,
                                                .is_in_time = IsInTime(run.spec)});
    queries.rows.groups() = Gather(plan.tenths, rows);
  }

  bool are_bred() const { return offspring_.empty(); }
  size_t bred_count() const { return programs_.size(); }
  // Null if the last batch had only programs that came before.
  const std::shared_ptr<LossJob>& newest_job() const { return jobs_.back(); }

  void BreedNext() {
    std::vector<Program> fresh;
    for (Program& program : offspring_.Take(next_size_)) {
      Program lean = WithoutIdleZips(program);
      if (numbers_.Add(lean)) {
        fresh.push_back(WithHead(head_, lean));
        numbered_.push_back(std::move(lean));
      }
      programs_.push_back(std::move(program));
    }
    next_size_ *= 2;
    // Here, beside the method's own step.
    if (are_bred()) numbered_.clear();
    if (fresh.empty()) {
      jobs_.emplace_back();
    } else if (queries_) {
      jobs_.push_back(std::make_shared<ScoringJob>(fresh, *queries_, shards_, OnCutOff::kAbandon));
    } else {
      jobs_.push_back(std::make_shared<DirectJob>(fresh, shards_, total_weight_));
    }
  }

  // Once all are bred, and every job is done.
  Population TakeScored() {
    std::vector<Loss> losses;
    for (const std::shared_ptr<LossJob>& job : jobs_) {
      if (job) std::ranges::copy(job->Losses(), std::back_inserter(losses));
    }
    Population scored;
    scored.reserve(programs_.size());
    for (size_t index = 0; index < programs_.size(); ++index) {
      const Loss& loss = losses[numbers_.numbers()[index]];
      scored.push_back({std::move(programs_[index]),
                        loss.HasFailed() ? std::numeric_limits<double>::infinity() : loss.nmse});
    }
    return scored;
  }

 private:
  Offspring offspring_;
  Op head_;
  // Absent if the workers score the programs on every row of their shards.
  std::optional<Queries> queries_;
  ShardList shards_;
  double total_weight_ = 0;
  size_t next_size_;

  std::vector<Program> programs_;
  // A number is a place among the programs of all the jobs.
  ProgramNumbers numbers_;
  // What that refers to, while more may come.
  std::vector<Program> numbered_;
  std::vector<std::shared_ptr<LossJob>> jobs_;
};

}  // namespace

Async<Population> ScoreInBatches(Context& run, Trial trial) {
  const size_t queries = trial.query_rows.size();
  const auto batches = std::make_shared<OffspringBatches>(run, std::move(trial));
  const std::function<void()> breed = [batches] { batches->BreedNext(); };
  std::vector<Async<>> scorings;
  size_t bred = 0;
  while (!batches->are_bred()) {
    co_await run.executor.Compute(breed);
    const size_t fresh = batches->bred_count() - std::exchange(bred, batches->bred_count());
    if (batches->newest_job())
      scorings.push_back(
          run.executor.Map(batches->newest_job(), ScoringSeconds(run, fresh, queries)));
  }
  for (Async<>& scoring : scorings) co_await scoring;
  co_return batches->TakeScored();
}

}  // namespace kgp
