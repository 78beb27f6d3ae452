// The methods that fit a predictor program of a given shape.

#include "common/data/classes.h"
#include "common/estimators/local/mahalanobis.h"
#include "common/estimators/plain_grids.h"
#include "common/estimators/registry.h"
#include "common/expr/ensemble.h"
#include "common/spec/spec.h"
#include "server/methods/finishing.h"
#include "server/methods/haste.h"
#include "server/methods/methods.h"
#include "server/methods/predictor_steps.h"

namespace kgp {
namespace {

Async<Outcome> OutcomeOf(Context& run, Program predictor) {
  const Candidate candidate{std::move(predictor)};
  Finished finished = co_await AssessAndFit(run, candidate, candidate);
  Outcome outcome{.result = std::move(finished.result), .diagnostics = finished.diagnostics};
  co_return outcome;
}

}  // namespace

Async<Outcome> WrittenPredictor(Context& run, Program predictor) {
  // With no penalty, the formula keeps all its terms.
  if (run.spec.retune())
    predictor = co_await Retune(run, predictor, RetuningEvaluations(run.spec), 0);
  co_return co_await OutcomeOf(run, std::move(predictor));
}

Async<Outcome> Mahalanobis(Context& run) {
  const uint32_t evaluations = run.spec.matrix_evaluations();
  Program tuned =
      co_await Retune(run, DiagonalMahalanobis(run.data.training.features()), evaluations, 0);
  if (run.spec.matrix() == "full")
    tuned = co_await Retune(run, FullMahalanobis(tuned), evaluations, 0);
  co_return co_await OutcomeOf(run, std::move(tuned));
}

Async<Outcome> PlainKernelGrid(Context& run) {
  std::vector<Program> grid = PlainGrid(run.spec, run.data.training);
  // Weights act on the probabilities, which a plain SVM of uneven classes may leave flat.
  if (const v1::Column& target = run.data.schema.target(); HasClassWeights(target))
    grid = EstimatorOf(grid.front())
               .AdaptedTo(grid, run.problem->TargetsAt(run.plan.distinct), run.problem->classes());
  if (grid.size() > 1) {
    const Validation& selection = run.plan.selection;
    const std::vector<Program> adapted =
        EstimatorOf(grid.front())
            .AdaptedTo(grid, run.problem->RowsAt(selection.rows), run.problem->classes());
    // A given C is the plain form's.
    if (adapted != grid && run.spec.svm().cost() == 0)
      grid.insert(grid.end(), adapted.begin(), adapted.end());
    const Forecast& forecast = run.forecast;
    run.executor.progress().outlook = {"validate", forecast.validate.seconds,
                                       forecast.solve.seconds};
    Async picking = run.executor.Stage("validate", [&] { return Pick(run, grid, selection); });
    const std::optional<Candidates> picked =
        co_await IfAffordable(run.executor, forecast.validate.seconds,
                              Reserve(run.executor, forecast.solve.seconds), std::move(picking));
    if (!picked) run.Skip("the cross-validation of its settings");
    grid.front() = picked ? picked->front().program : adapted[adapted.size() / 2];
  }
  co_return co_await OutcomeOf(run, grid.front());
}

}  // namespace kgp
