#include "server/methods/measure_steps.h"

#include <algorithm>

#include "common/measure/euclidean.h"
#include "common/selection/splitting.h"
#include "server/jobs/program_numbers.h"
#include "server/jobs/width_job.h"
#include "server/methods/forecast.h"

namespace kgp {
namespace {

Queries AssessmentQueries(const Context& run) {
  const MeasurePlan& plan = run.plan.measures;
  const RowNumbers& rows = run.plan.assessment.rows;
  Queries queries{.rows = run.PlainRows(rows),
                  .target = run.data.schema.target(),
                  .is_in_time = IsInTime(run.spec)};
  if (!plan.is_in_pool) return queries;
  for (const uint32_t row : rows)
    queries.numbers.push_back(
        static_cast<uint32_t>(std::ranges::lower_bound(plan.pool, row) - plan.pool.begin()));
  if (!plan.tenths.empty()) queries.rows.groups() = Gather(plan.tenths, queries.numbers);
  return queries;
}

}  // namespace

Async<Candidates> ScoreMeasures(Context& run, std::vector<Program> programs) {
  ProgramNumbers numbering(programs.size());
  std::vector<Program> distinct;
  for (const Program& program : programs) {
    if (numbering.Add(program)) distinct.push_back(program);
  }
  const auto job =
      std::make_shared<ScoringJob>(distinct, AssessmentQueries(run), run.MeasurePool());
  co_await run.executor.Map(job,
                            ScoringSeconds(run, distinct.size(), run.plan.assessment.rows.size()));
  const std::vector<Loss> losses = job->Losses();
  Candidates scored = AsCandidates(std::move(programs));
  for (size_t index = 0; index < scored.size(); ++index)
    scored[index].loss = losses[numbering.numbers()[index]];
  scored.front().predictions = job->first_predictions();
  co_return scored;
}

Async<Candidates> FitWidth(Context& run, const FoldedSample& folds, std::vector<double> widths,
                           Op kernel) {
  constexpr double kPerPairAndWidth = 0.4e-9;
  const double seconds =
      kPerPairAndWidth * static_cast<double>(widths.size() * folds.rows.size() * folds.rows.size());
  const auto job = std::make_shared<WidthJob>(run.PublishPlain(folds.rows), folds.folds,
                                              std::move(widths), kernel);
  co_await run.executor.Map(job, seconds);
  co_return co_await ScoreWidth(run, job->BestWidth(), kernel);
}

Async<Candidates> ScoreWidth(Context& run, double width, Op kernel) {
  Candidates scored =
      co_await ScoreMeasures(run, std::vector<Program>(1, EuclideanMeasure(width, kernel)));
  scored.front().width = width;
  co_return scored;
}

}  // namespace kgp
