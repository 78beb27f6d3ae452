#include "server/methods/finishing.h"

#include <algorithm>

#include "common/base/text.h"
#include "common/estimators/ensemble_fit.h"
#include "common/estimators/registry.h"
#include "common/expr/ensemble.h"
#include "common/spec/spec.h"
#include "server/methods/haste.h"
#include "server/methods/predictor_steps.h"
#include "server/methods/stages.h"

namespace kgp {
namespace {

// Infinite if tasks that each fit a whole member would leave rows out, and need not.
double DirectSeconds(const Context& run, const Program& program) {
  const size_t rows = run.data.training.count();
  const std::vector<RowNumbers>& partitions = run.plan.partitioning.partitions;
  const bool must_be_whole = HasLinearFit(program);
  if (partitions.empty() || (must_be_whole && partitions.front().size() < rows)) return HUGE_VAL;
  double seconds = 0;
  for (const Member& member : MembersOf(program)) {
    if (must_be_whole && rows > EstimatorOf(member.program).traits().most_rows) return HUGE_VAL;
    seconds += static_cast<double>(partitions.size()) *
               run.costs.Fit(member.program, partitions.front().size());
  }
  return seconds;
}

bool PrefersDirect(const Context& run, const Program& program, double budget) {
  const auto is_small = [&run](const Member& member) {
    return run.data.training.count() <= EstimatorOf(member.program).traits().direct_rows;
  };
  return !HasLinearFit(program) || (DirectSeconds(run, program) <= budget &&
                                    std::ranges::all_of(MembersOf(program), is_small));
}

// A fit of which each task is whole.
struct DirectPlan {
  const Validation& assessment;
  Partitioning partitioning;
};

Async<Finished> Directly(Context& run, std::string name, Candidate assessed, Candidate fitted,
                         DirectPlan plan) {
  Async assessment =
      run.executor.Stage("assess/" + name, [&] { return Assess(run, assessed, plan.assessment); });
  // With no search, the rows that assess a classifier also calibrate it.
  const bool waits = PredictsClasses(fitted.program) && fitted.calibrations.empty();
  if (waits) assessed = (co_await assessment).front();
  if (waits) fitted.calibrations = assessed.calibrations;
  Async fitting =
      run.executor.Stage("fit/" + name, [&] { return Fit(run, fitted, plan.partitioning); });
  if (!waits) assessed = (co_await assessment).front();
  Finished finished;
  finished.result = (co_await fitting).front();
  finished.result.predictions = std::move(assessed.predictions);
  finished.result.fit.mutable_summary()->set_fitted_rows(
      static_cast<uint32_t>(plan.partitioning.partitions.front().size()));
  co_return finished;
}

// An SVM that there is no time for takes the baseline's few rows.
Async<Finished> OnSample(Context& run, const std::string& name, Candidate assessed,
                         Candidate fitted) {
  const auto& small = std::get<GridBaseline>(run.plan.baseline);
  DirectPlan plan{small.assessment, {.partitions = {small.fitted}}};
  if (small.fitted.size() < run.data.training.count())
    run.Skip(fmt::format("the SVM's fit to more than {}", Counted(small.fitted.size(), "row")));
  return Directly(run, name + "/sample", std::move(assessed), std::move(fitted), std::move(plan));
}

// The run may solve others beside it. This one has the number, and the fraction of the time.
Async<Finished> Together(Context& run, size_t number, Candidate assessed, Candidate fitted,
                         double fraction) {
  const Program program = fitted.program;
  const std::string name = StageName(std::to_string(number), program);
  const DirectPlan whole{run.plan.assessment, run.plan.partitioning};
  // A smoother has nothing to solve, and so nothing to save time on.
  if (!HasLinearFit(program) && !PredictsClasses(program))
    co_return co_await Directly(run, name, assessed, fitted, whole);

  const double direct = DirectSeconds(run, program);
  const double budget = fraction * SolveBudget(run.spec, run.data.training.count());
  SolveLimits limits{budget, direct, fraction};
  if (!PrefersDirect(run, program, budget)) {
    std::optional<Finished> large =
        co_await SolveLarge(run, name, assessed.program, program, limits);
    if (large) co_return *std::move(large);
  }
  Async attempt = IfAffordable(run.executor, 2 * direct / fraction, 0,
                               Directly(run, name, assessed, fitted, whole));
  if (std::optional<Finished> finished = co_await attempt) co_return *std::move(finished);
  if (!HasLinearFit(program)) co_return co_await OnSample(run, name, assessed, fitted);
  limits.direct_seconds = HUGE_VAL;
  std::optional<Finished> large = co_await SolveLarge(run, name, assessed.program, program, limits);
  // It gives way only to a factorisation that costs less.
  co_return std::move(large).value_or(Finished());
}

std::vector<Candidate> MembersAlone(const Candidate& ensemble) {
  Candidates alone = AsCandidates(ProgramsOf(MembersOf(ensemble.program)));
  const size_t each = ensemble.calibrations.size() / alone.size();
  for (size_t index = 0; index < each * alone.size(); ++index)
    *alone[index / each].calibrations.Add() = ensemble.calibrations[static_cast<int>(index)];
  return alone;
}

// Classifiers have no partitions in common, so each is solved in the way that suits it.
Async<Finished> MemberByMember(Context& run, Candidate assessed, Candidate fitted) {
  const std::vector<Member> members = MembersOf(fitted.program);
  const Candidates assessed_members = MembersAlone(assessed);
  std::vector<Async<Finished>> all;
  for (const Candidate& member : MembersAlone(fitted))
    all.push_back(Together(run, all.size(), assessed_members[all.size()], member,
                           1 / static_cast<double>(members.size())));
  std::vector<Finished> finished = co_await WhenAll(std::move(all));

  Finished whole{{.program = fitted.program, .fit = finished.front().result.fit}};
  v1::Model& fit = whole.result.fit;
  for (size_t index = 0; index < members.size(); ++index) {
    const Candidate& own = finished[index].result;
    AddMultiple(members[index].weight, own.predictions, whole.result.predictions);
    if (index > 0) *fit.add_later_classifiers() = own.fit.classifier();
    fit.mutable_summary()->set_fitted_rows(
        std::max(fit.summary().fitted_rows(), own.fit.summary().fitted_rows()));
    if (whole.diagnostics.empty()) whole.diagnostics = finished[index].diagnostics;
  }
  co_return whole;
}

// With no predictions if a period has none.
Async<Candidates> OverPeriods(Context& run, Candidate candidate,
                              const std::vector<Validation>& periods) {
  std::vector<Async<Candidates>> attempts;
  attempts.reserve(periods.size());
  for (const Validation& period : periods) attempts.push_back(TryToAssess(run, candidate, period));
  bool has_failed = false;
  for (const Candidates& own : co_await WhenAll(std::move(attempts))) {
    has_failed |= own.front().predictions.empty();
    std::ranges::copy(own.front().predictions, std::back_inserter(candidate.predictions));
  }
  if (has_failed) candidate.predictions.clear();
  co_return Candidates(1, candidate);
}

}  // namespace

Async<Program> Retune(Context& run, Program program, uint32_t evaluations,
                      double complexity_penalty) {
  Executor& executor = run.executor;
  const TuningSample& sample = run.plan.final_sample;
  std::vector<Member> members = MembersOf(program);
  double seconds = 0;
  for (const Member& member : members)
    seconds += TuningSeconds(run, member.program, sample, evaluations);
  const double later = FinishingSeconds(run, program);
  executor.progress().outlook = {"retune", seconds, later};
  Async tuning = executor.Stage(StageName("retune", program), [&] {
    return Tune(run, ProgramsOf(members), sample, evaluations, complexity_penalty,
                members.size() > 1 ? 1 : 0);
  });
  const std::optional<Candidates> tuned =
      co_await IfAffordable(executor, seconds, Reserve(executor, later), std::move(tuning));
  if (!tuned) run.Skip("the last tuning");
  for (size_t index = 0; tuned && index < members.size(); ++index)
    members[index].program = (*tuned)[index].program;
  co_return EnsembleOf(members);
}

Async<std::vector<double>> Backtest(Context& run, const Candidate& fitted, size_t number) {
  std::vector<double> none;
  if (!IsPredictor(fitted.program)) co_return none;
  const std::vector<Validation>& periods = run.plan.backtests[number].periods;
  Candidate candidate{.program = fitted.program,
                      .calibrations = fitted.fit.classifier().calibrations()};
  for (const v1::Classifier& later : fitted.fit.later_classifiers())
    candidate.calibrations.MergeFrom(later.calibrations());
  double seconds = 0;
  for (const Member& member : MembersOf(fitted.program)) {
    for (const Validation& period : periods)
      seconds += ValidationSeconds(run, member.program, period);
  }
  Async assessing =
      run.executor.Stage(StageName(fmt::format("backtest/{}", number), fitted.program),
                         [&] { return OverPeriods(run, candidate, periods); });
  const std::optional<Candidates> assessed =
      co_await IfAffordable(run.executor, seconds, 0, std::move(assessing));
  if (!assessed) run.Skip("the error on later rows");
  co_return assessed ? assessed->front().predictions : none;
}

bool IsFinishedDirectly(const Context& run, const Program& program) {
  return PrefersDirect(run, program, SolveBudget(run.spec, run.data.training.count()));
}

double FinishingSeconds(const Context& run, const Program& program) {
  if (IsFinishedDirectly(run, program)) return 2 * DirectSeconds(run, program);
  return 2 * LargeSolveSeconds(run, program, SolveBudget(run.spec, run.data.training.count()));
}

Async<Finished> AssessAndFit(Context& run, Candidate assessed, Candidate fitted) {
  const double seconds = FinishingSeconds(run, fitted.program);
  run.executor.progress().outlook = {"solve", std::min(seconds, Affordable(run.executor))};
  return PredictsClasses(fitted.program)
             ? MemberByMember(run, std::move(assessed), std::move(fitted))
             : Together(run, 0, std::move(assessed), std::move(fitted), 1);
}

}  // namespace kgp
