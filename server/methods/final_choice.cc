#include "server/methods/final_choice.h"

#include <algorithm>
#include <cmath>

#include "common/estimators/ensemble_fit.h"
#include "common/estimators/registry.h"
#include "common/estimators/relatives.h"
#include "common/estimators/svm/calibration.h"
#include "common/expr/ensemble.h"
#include "common/kernel/rescaling.h"
#include "common/spec/spec.h"
#include "server/methods/forecast.h"
#include "server/methods/predictor_steps.h"
#include "server/search/breeder.h"

namespace kgp {
namespace {

// The kernel under each estimator that competes, in the form that suits the targets.
std::vector<Program> Entries(const Context& run, const Program& kernel) {
  std::vector<Program> entries = {kernel};
  if (run.spec.tuning().relatives())
    entries = WithRelatives(kernel, run.data.training.count(), run.problem->classes(),
                            ExactRows(run.spec, run.data.training.features()));
  const Rows targets = run.problem->RowsAt(SelectionRows(run.plan));
  for (Program& entry : entries)
    entry = EstimatorOf(entry).AdaptedTo({entry}, targets, run.problem->classes()).front();
  return entries;
}

// Has each fold predicted by its own programs, of which all have equally many.
Async<std::vector<Candidates>> TryOnFolds(Context& run,
                                          std::vector<std::vector<Program>> programs) {
  std::vector<Async<Candidates>> attempts;
  attempts.reserve(programs.size());
  for (const SearchFold& fold : run.plan.folds)
    attempts.push_back(TryOut(run, std::move(programs[attempts.size()]), fold.selection));
  std::vector<Candidates> by_fold;
  by_fold.reserve(attempts.size());
  for (Async<Candidates>& attempt : attempts) by_fold.push_back(co_await attempt);
  co_return by_fold;
}

// Gives the candidate the predictions and the calibrations of this entry in every fold.
void Join(const std::vector<Candidates>& by_fold, size_t entry, Candidate& candidate) {
  std::vector<Calibrations> calibrations;
  for (const Candidates& fold : by_fold) {
    std::ranges::copy(fold[entry].predictions, std::back_inserter(candidate.predictions));
    calibrations.push_back(fold[entry].calibrations);
  }
  candidate.calibrations = MeanCalibrations(calibrations);
}

// The entries that predicted every fold. An evolved one was picked on its own fold, so on the
// others it must beat the best founder.
std::vector<size_t> Admitted(const Context& run, const std::vector<Finalist>& finalists,
                             const std::vector<Candidates>& by_fold) {
  const size_t count = by_fold.front().size();
  std::vector<std::vector<double>> fitness(count);
  for (size_t fold = 0; fold < by_fold.size(); ++fold) {
    const Selector selector(*run.problem, run.plan.folds[fold].selection.rows);
    for (size_t entry = 0; entry < count; ++entry) {
      const Candidate& own = by_fold[fold][entry];
      fitness[entry].push_back(own.predictions.empty() ? HUGE_VAL : selector.Fitness(own));
    }
  }
  const auto home_of = [&](size_t entry) { return finalists[entry].home_fold; };
  const auto total = [&fitness](size_t entry, std::optional<size_t> without = {}) {
    double sum = 0;
    for (size_t fold = 0; fold < fitness[entry].size(); ++fold)
      sum += fold == without ? 0 : fitness[entry][fold];
    return sum;
  };
  const size_t founder = std::ranges::min(IndicesIn({0, count}), {}, [&](size_t entry) {
    return home_of(entry) ? HUGE_VAL : total(entry);
  });
  std::vector<size_t> admitted;
  for (size_t entry = 0; entry < count; ++entry) {
    const std::optional<size_t> home = home_of(entry);
    if (std::isfinite(total(entry)) &&
        (!home || by_fold.size() == 1 || total(entry, home) < total(founder, home) - 1))
      admitted.push_back(entry);
  }
  return admitted;
}

// The finalist with the hyperparameters that it had on one fold.
Program VersionOf(const Context& run, const Program& finalist, const Candidates& versions,
                  size_t fold) {
  const size_t each = versions.size() / run.plan.folds.size();
  for (const Candidate& own : std::span(versions).subspan(fold * each, each)) {
    Program version = own.program;
    // Classifiers share their tuning.
    if (PredictsClasses(version)) version.front() = finalist.front();
    if (ShapeOf(version) == ShapeOf(finalist)) return version;
  }
  return finalist;
}

}  // namespace

std::vector<Finalist> FinalistsOf(const Context& run, const SearchResult& search) {
  const std::vector<SearchFold>& folds = run.plan.folds;
  return FinalistsOf(FoundersOf(run.spec, run.setting), search.first_generation,
                     search.last_generation, folds.size(), MostFounders(run.spec));
}

Async<Candidates> TuneFinalists(Context& run, const std::vector<Finalist>& finalists) {
  std::vector<Async<Candidates>> tunings;
  for (const SearchFold& fold : run.plan.folds) {
    std::vector<Program> programs;
    programs.reserve(finalists.size());
    for (const Finalist& finalist : finalists) programs.push_back(finalist.by_fold[tunings.size()]);
    tunings.push_back(
        Tune(run, std::move(programs), fold.sample, run.spec.tuning().evaluations(), 0));
  }
  Candidates versions;
  for (Async<Candidates>& tuning : tunings) {
    for (Candidate& version : co_await tuning) versions.push_back(std::move(version));
  }
  co_return versions;
}

RowNumbers SelectionRows(const DataPlan& plan) {
  RowNumbers rows;
  for (const SearchFold& fold : plan.folds)
    rows.insert(rows.end(), fold.selection.rows.begin(), fold.selection.rows.end());
  return rows;
}

Async<Candidates> OutOfFold(Context& run, const std::vector<Finalist>& finalists,
                            const Candidates& versions) {
  std::vector<std::vector<Program>> entries(run.plan.folds.size());
  for (size_t index = 0; index < versions.size(); ++index)
    entries[index / finalists.size()].push_back(Entries(run, versions[index].program).front());
  Async attempts = TryOnFolds(run, std::move(entries));
  const std::vector<Candidates> by_fold = co_await attempts;
  Candidates admitted;
  for (const size_t entry : Admitted(run, finalists, by_fold))
    Join(by_fold, entry, admitted.emplace_back(Candidate{by_fold.back()[entry].program}));
  if (admitted.empty()) co_await Unvalidated(run, versions.front().program);
  co_return admitted;
}

Async<Candidates> VariantsOf(Context& run, const Selector& selector, const Candidates& finalists,
                             const Candidates& versions) {
  constexpr size_t kLeaders = 3;
  std::vector<double> fitness(finalists.size());
  std::ranges::transform(finalists, fitness.begin(),
                         std::bind_front(&Selector::Fitness, &selector));
  std::vector<uint32_t> order = IndicesIn({0, finalists.size()});
  std::ranges::stable_sort(order, {}, [&fitness](uint32_t index) { return fitness[index]; });
  order.resize(std::min(kLeaders, order.size()));

  Candidates variants;
  for (const uint32_t index : order) {
    const std::vector<Program> entries = Entries(run, finalists[index].program);
    for (const Program& relative : std::span(entries).subspan(1)) variants.push_back({relative});
    if (!Mentions(entries.front(), Op::kDecay)) continue;
    // A block's marginal likelihood averages over every number of rows up to the block's. Where
    // classes hardly overlap, a fit to all the rows is much better with shorter length scales.
    for (const double sharpness : {3, 9})
      variants.push_back({.program = entries.front(), .sharpness = sharpness});
  }
  std::vector<std::vector<Program>> programs(run.plan.folds.size());
  for (size_t fold = 0; fold < programs.size(); ++fold) {
    for (const Candidate& variant : variants)
      programs[fold].push_back(
          Rescaled(VersionOf(run, variant.program, versions, fold), variant.sharpness));
  }
  Async attempts = TryOnFolds(run, std::move(programs));
  const std::vector<Candidates> by_fold = co_await attempts;
  Candidates answered;
  for (size_t entry = 0; entry < variants.size(); ++entry) {
    const auto has_failed = [entry](const Candidates& fold) {
      return fold[entry].predictions.empty();
    };
    if (std::ranges::none_of(by_fold, has_failed))
      Join(by_fold, entry, answered.emplace_back(variants[entry]));
  }
  co_return answered;
}

Candidate ChosenEnsemble::Rescaled(const Program& ensemble) const {
  std::vector<Member> members = MembersOf(ensemble);
  for (size_t index = 0; index < members.size(); ++index)
    members[index].program = kgp::Rescaled(members[index].program, sharpnesses[index]);
  return {.program = EnsembleOf(members), .calibrations = calibrations};
}

ChosenEnsemble Choose(const Context& run, const Selector& selector, const Candidates& finalists,
                      const Candidates& versions, size_t most_members) {
  // Past this, and under a classifier's tight priors, hyperparameters vary little between bags.
  constexpr size_t kFewRows = 4000;
  const size_t rows = run.data.training.count();
  const std::vector<double> weights = selector.Weights(finalists, most_members);
  const std::vector<size_t> copies = CopiesOf(
      finalists, weights, rows > kFewRows || run.problem->classes() > 0 ? 0 : most_members);

  std::vector<uint32_t> order = IndicesIn({0, finalists.size()});
  std::ranges::stable_sort(order, std::greater(),
                           [&weights](uint32_t index) { return weights[index]; });
  ChosenEnsemble ensemble;
  std::vector<Member> members;
  for (const uint32_t index : order) {
    if (copies[index] > 0)
      AddMultiple(weights[index], finalists[index].predictions, ensemble.predictions);
    for (size_t copy = 0; copy < copies[index]; ++copy) {
      // In time, the last fold's version has seen the most rows.
      const size_t fold = run.plan.folds.size() - 1 - (members.size() % run.plan.folds.size());
      members.push_back({weights[index] / static_cast<double>(copies[index]),
                         VersionOf(run, finalists[index].program, versions, fold)});
      ensemble.sharpnesses.push_back(finalists[index].sharpness);
      ensemble.calibrations.MergeFrom(finalists[index].calibrations);
    }
  }
  ensemble.program = EnsembleOf(members);
  return ensemble;
}

}  // namespace kgp
