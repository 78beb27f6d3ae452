// The default method (docs/auto.md).
#include <algorithm>
#include <cmath>
#include <functional>

#include "common/kernel/kernel_variation.h"
#include "common/selection/screening.h"
#include "server/methods/final_choice.h"
#include "server/methods/finishing.h"
#include "server/methods/forecast.h"
#include "server/methods/haste.h"
#include "server/methods/methods.h"
#include "server/methods/predictor_steps.h"

namespace kgp {
namespace {

// Unseen rows already charge for what a program has overfitted.
constexpr double kOfSizeCharge = 0.1;

// An island tunes programs without its fold, and judges them on that.
Async<Population> ScoreOnFold(Context& run, Trial trial) {
  const v1::RunSpec::Tuning& tuning = run.spec.tuning();
  const SearchFold& fold = run.plan.folds[trial.island % run.plan.folds.size()];
  Population scored;
  std::vector<size_t> places;
  std::vector<Program> children;
  std::vector<Program> newcomers;
  for (const Program& program : trial.offspring.Take()) {
    if (!trial.parents) {
      newcomers.push_back(program);
    } else if (scored.size() >= trial.parents->size()) {
      // An immigrant was tuned on this fold's rows.
      newcomers.push_back(Unscreened(Untuned(program)));
    } else if (const auto elite = std::ranges::find(*trial.parents, program, &Individual::program);
               elite != trial.parents->end()) {
      scored.push_back(*elite);
      continue;
    } else {
      children.push_back(program);
    }
    places.push_back(scored.size());
    scored.emplace_back();
  }

  Async short_tuning = Tune(run, std::move(children), fold.rough_sample, tuning.evaluations(), 0);
  // Islands that share a fold would otherwise all start from the same programs.
  const auto bag = static_cast<uint32_t>(trial.island / run.plan.folds.size());
  Async full_tuning =
      Tune(run, std::move(newcomers), fold.rough_sample, tuning.full_evaluations(), 0, bag);
  std::vector<Program> tuned = ProgramsOf(co_await short_tuning);
  for (Candidate& newcomer : co_await full_tuning) tuned.push_back(std::move(newcomer.program));

  const Candidates judged = co_await TryOut(run, std::move(tuned), fold.fitness);
  const Selector selector(*run.problem, fold.fitness.rows);
  for (size_t index = 0; index < judged.size(); ++index) {
    const Candidate& own = judged[index];
    const double penalty =
        kOfSizeCharge * tuning.size_charge() * static_cast<double>(Size(own.program));
    scored[places[index]] =
        own.predictions.empty()
            ? Individual{own.program, HUGE_VAL, HUGE_VAL}
            : Individual{own.program, selector.Fitness(own) + penalty, selector.RelativeError(own)};
  }
  co_return scored;
}

struct Selection {
  ChosenEnsemble ensemble;
  std::vector<FrontPoint> front;
};

// Each member needs its own last tuning and its own solve.
size_t AffordableMembers(const Context& run) {
  const auto most = static_cast<double>(MostMembers(run));
  const double all = run.forecast.retune.seconds + run.forecast.solve.seconds;
  return static_cast<size_t>(std::clamp(most * Affordable(run.executor) / all, 1.0, most));
}

Async<Selection> Select(Context& run, std::vector<Finalist> shapes) {
  Executor& executor = run.executor;
  Async tuning_finalists = executor.Stage("tune", [&] { return TuneFinalists(run, shapes); });
  const Candidates versions = co_await tuning_finalists;
  Async validation = executor.Stage("validate", [&] { return OutOfFold(run, shapes, versions); });
  Candidates finalists = co_await validation;
  const Selector selector(*run.problem, SelectionRows(run.plan));
  Selection selection{.front = selector.Front(finalists)};
  if (run.problem->classes() > 0) {
    Async variants =
        executor.Stage("vary", [&] { return VariantsOf(run, selector, finalists, versions); });
    for (Candidate& variant : co_await variants) finalists.push_back(std::move(variant));
  }
  selection.ensemble = Choose(run, selector, finalists, versions, MostMembers(run));
  if (const size_t most = AffordableMembers(run); most < selection.ensemble.sharpnesses.size()) {
    run.Skip("some members of the ensemble");
    selection.ensemble = Choose(run, selector, finalists, versions, most);
  }
  co_return selection;
}

// For when there is no time to select: the fittest founder, unless an island has gained far more on
// it than chance would.
Async<Selection> Fittest(Context& run, std::vector<Finalist> shapes, bool are_tuned) {
  constexpr double kSureGain = 15;
  run.Skip("the validation of the finalists");
  const Finalist& evolved = *std::ranges::max_element(shapes, {}, &Finalist::gain);
  const std::optional<size_t> home = evolved.home_fold;
  std::vector<Program> best(1, home && evolved.gain >= kSureGain ? evolved.by_fold[*home]
                                                                 : shapes.front().by_fold.front());
  if (!are_tuned)
    best = ProgramsOf(co_await Tune(run, best, run.plan.folds.front().rough_sample,
                                    run.spec.tuning().evaluations(), 0));
  Selection selection{{best.front(), {1}}};
  co_return selection;
}

}  // namespace

Async<Outcome> Auto(Context& run) {
  const v1::RunSpec::Tuning& tuning = run.spec.tuning();
  const Forecast& forecast = run.forecast;
  Executor& executor = run.executor;

  const ScoreTrial score = std::bind_front(ScoreOnFold, std::ref(run));
  const SearchResult search = co_await Evolve(run, score);

  const std::vector<Finalist> shapes = FinalistsOf(run, search);
  run.forecast = ForecastAfterSearch(run, shapes);
  const double later = forecast.retune.seconds + forecast.solve.seconds;
  executor.progress().outlook = {"validate", forecast.validate.seconds, later};
  std::optional<Selection> selection = co_await IfAffordable(
      executor, forecast.validate.seconds, Reserve(executor, later), Select(run, shapes));
  if (!selection) selection = co_await Fittest(run, shapes, search.generations > 0);
  const ChosenEnsemble& choice = selection->ensemble;

  // Pruning makes one kernel easier to read. An ensemble would only lose by it.
  const double penalty = tuning.size_charge() * (tuning.blend() == 1 ? 1 : kOfSizeCharge);
  const Program retuned = co_await Retune(run, choice.program, tuning.full_evaluations(), penalty);

  // The choice is assessed as it was before its hyperparameters had seen the held-out rows.
  Finished finished =
      co_await AssessAndFit(run, choice.Rescaled(choice.program), choice.Rescaled(retuned));
  Outcome outcome{std::move(finished.result), selection->front, search, finished.diagnostics,
                  choice.predictions};
  co_return outcome;
}

}  // namespace kgp
