// The methods whose result is one of the paper's measures, or a formula.
#include <algorithm>

#include "common/measure/euclidean.h"
#include "common/spec/search_space.h"
#include "server/methods/forecast.h"
#include "server/methods/haste.h"
#include "server/methods/measure_steps.h"
#include "server/methods/methods.h"
#include "server/methods/offspring_batches.h"
#include "server/methods/stages.h"
#include "server/search/shortening.h"

namespace kgp {
namespace {

// Adds the candidates that have not failed.
std::vector<FrontPoint> PointsOf(std::span<const Candidate> candidates,
                                 std::vector<FrontPoint> points = {}) {
  for (const Candidate& candidate : candidates) {
    if (!candidate.loss.HasFailed()) points.push_back({candidate.program, candidate.loss.nmse});
  }
  return points;
}

// The scored measure, and then each shorter one that the spec's `simplify` allows. The last has its
// predictions.
Async<Candidates> Shorten(Context& run, Candidate measure) {
  const double most_error = (1 + run.spec.simplify()) * measure.loss.nmse;
  Candidates steps;
  steps.push_back(std::move(measure));
  while (run.spec.simplify() > 0) {
    std::vector<Program> shorter = Shortenings(steps.back().program);
    if (shorter.empty()) break;
    const double seconds = ScoringSeconds(run, shorter.size(), run.plan.assessment.rows.size());
    const std::optional<Candidates> scored =
        co_await IfAffordable(run.executor, seconds, 0, ScoreMeasures(run, std::move(shorter)));
    if (!scored) {
      run.Skip("the shortening of the measure");
      break;
    }
    Population sound;
    for (const FrontPoint& point : PointsOf(*scored)) sound.push_back({point.program, point.nmse});
    const std::optional<Individual> next =
        ChooseShortening(sound, steps.back().loss.nmse, most_error);
    if (!next) break;
    steps.push_back({.program = next->program, .loss = {next->error}});
  }
  if (steps.back().predictions.empty()) {
    const Candidates alone =
        co_await ScoreMeasures(run, std::vector<Program>(1, steps.back().program));
    steps.back().predictions = alone.front().predictions;
  }
  co_return steps;
}

}  // namespace

Async<Outcome> PaperSearch(Context& run) {
  Outcome outcome;
  const ScoreTrial score = std::bind_front(ScoreInBatches, std::ref(run));
  outcome.search = co_await Evolve(run, score);
  size_t finalists = outcome.search.finalists.size();
  if (finalists == 0) co_return outcome;

  // The runners-up are scored for the front alone.
  std::vector<Program> programs = outcome.search.finalists;
  std::ranges::copy(outcome.search.runners_up, std::back_inserter(programs));
  Async scoring = run.executor.Stage("score", [&] { return ScoreMeasures(run, programs); });
  const double seconds = ScoringSeconds(run, programs.size(), run.plan.assessment.rows.size());
  run.executor.progress().outlook = {"validate", seconds};
  Candidates scored =
      (co_await IfAffordable(run.executor, seconds, 0, std::move(scoring))).value_or(Candidates());
  if (scored.empty()) {
    run.Skip("the comparison of the finalists");
    scored = co_await ScoreMeasures(run, std::vector<Program>(1, outcome.search.finalists.back()));
    finalists = 1;
  }
  // As in the search, one that fails comes after all that do not.
  const Candidate& best = *std::ranges::min_element(
      std::span(scored).first(finalists), {}, [](const Candidate& finalist) {
        return std::pair(finalist.loss.HasFailed(), finalist.loss.nmse);
      });

  Async shortening =
      run.executor.Stage(StageName("shorten", best.program), [&] { return Shorten(run, best); });
  const Candidates steps = co_await shortening;
  outcome.result = steps.back();
  outcome.front = FrontOf(PointsOf(std::span(steps).subspan(1), PointsOf(scored)));
  co_return outcome;
}

Async<Outcome> WrittenMeasure(Context& run, Program measure) {
  Async scoring = run.executor.Stage("score", [&] { return ScoreMeasures(run, {measure}); });
  const Candidates scored = co_await scoring;
  Async shortening = run.executor.Stage("shorten", [&] { return Shorten(run, scored.front()); });
  const Candidates steps = co_await shortening;
  Outcome outcome{steps.back(), FrontOf(PointsOf(std::span(steps).subspan(1)))};
  co_return outcome;
}

Async<Outcome> Euclidean(Context& run) {
  Async fitted = run.executor.Stage("fit", [&run] {
    return run.spec.width() > 0
               ? ScoreWidth(run, run.spec.width(), HeadOf(run.spec))
               : FitWidth(run, run.plan.measures.width_folds, PaperWidths(), HeadOf(run.spec));
  });
  Outcome outcome;
  outcome.result = (co_await fitted).front();
  co_return outcome;
}

}  // namespace kgp
