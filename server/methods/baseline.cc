#include "common/estimators/plain_grids.h"
#include "common/estimators/registry.h"
#include "common/measure/euclidean.h"
#include "server/methods/measure_steps.h"
#include "server/methods/methods.h"
#include "server/methods/predictor_steps.h"

namespace kgp {
namespace {

Async<Candidates> BaselineBy(Context& run, const EuclideanBaseline& plan) {
  return FitWidth(run, plan.folds, BaselineWidths(), Op::kLogistic);
}

Async<Candidates> BaselineBy(Context& run, const GridBaseline& plan) {
  const std::vector<Program> grid =
      EstimatorOf(plan.grid.front())
          .AdaptedTo(plan.grid, run.problem->RowsAt(plan.selection.rows), run.problem->classes());
  const Candidates picked = co_await Pick(run, grid, plan.selection);
  Async assessed = Assess(run, picked.front(), plan.assessment);
  const Partitioning whole{.partitions = {plan.fitted}};
  Candidates fitted = co_await Fit(run, picked.front(), whole, v1::FitOptions::PRECISION_ROUGH);
  fitted.front().predictions = (co_await assessed).front().predictions;
  fitted.front().width = SigmaOf(fitted.front().program);
  co_return fitted;
}

}  // namespace

Async<Candidates> Baseline(Context& run) {
  return std::visit([&run](const auto& plan) { return BaselineBy(run, plan); }, run.plan.baseline);
}

}  // namespace kgp
