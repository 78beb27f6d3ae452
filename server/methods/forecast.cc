#include "server/methods/forecast.h"

#include <algorithm>
#include <cmath>

#include "common/estimators/plain_grids.h"
#include "common/estimators/registry.h"
#include "common/expr/ensemble.h"
#include "common/selection/screening.h"
#include "common/spec/spec.h"
#include "common/spec/written_program.h"
#include "server/methods/finishing.h"
#include "server/methods/predictor_steps.h"
#include "server/search/breeder.h"

namespace kgp {
namespace {

// One task of the paper's measures takes about this long.
constexpr double kScoringTaskSeconds = 0.005;
// A large solve has work for at least this many cores.
constexpr double kTasksOfLargeSolve = 64;
constexpr size_t kOrdinaryTaskBytes = size_t{64} << 20;

Forecast::Step Alike(double count, double each) { return {count * each, count}; }

Forecast::Step Scoring(const Context& run, size_t programs, size_t queries) {
  const double seconds = ScoringSeconds(run, programs, queries);
  return {seconds, std::max(1.0, seconds / kScoringTaskSeconds)};
}

void ForecastFinishing(const Context& run, const Program& ensemble, bool retunes,
                       Forecast& forecast) {
  const std::vector<Member> members = MembersOf(ensemble);
  const Program& first = members.front().program;
  const auto count = static_cast<double>(members.size());
  const uint32_t evaluations = RetuningEvaluations(run.spec);
  if (retunes)
    forecast.retune = Alike(count, TuningSeconds(run, first, run.plan.final_sample, evaluations));
  const bool is_direct = IsFinishedDirectly(run, ensemble);
  const std::vector<RowNumbers>& partitions = run.plan.partitioning.partitions;
  const size_t parts = std::max<size_t>(1, EstimatorOf(first).PartCount(run.problem->classes()));
  forecast.solve = {FinishingSeconds(run, ensemble),
                    is_direct ? count * static_cast<double>((1 + parts) * partitions.size())
                              : kTasksOfLargeSolve};
  forecast.task_bytes +=
      is_direct ? EstimatorOf(first).FitBytes(partitions.front().size(),
                                              FitOptionsOf(run, v1::FitOptions::PRECISION_FINAL))
                : LargeSolveBytes(run);
}

// Of the usual size.
Program EnsembleLike(const Context& run, const Program& member) {
  const size_t members = MostMembers(run) - (MostMembers(run) / 4);
  return EnsembleOf(std::vector<Member>(members, {1 / static_cast<double>(members), member}));
}

void ForecastKernelSearch(const Context& run, Forecast& forecast) {
  // The simple founders, and an island's best. Classes have variants too.
  const double others = run.problem->classes() > 0 ? 10 : 4;
  const v1::RunSpec::Tuning& tuning = run.spec.tuning();
  const SearchFold& fold = run.plan.folds.front();
  const auto trial = [&](const Program& program, uint32_t evaluations) {
    return TuningSeconds(run, program, fold.rough_sample, evaluations) +
           ValidationSeconds(run, program, fold.fitness);
  };
  std::vector<Program> founders = FoundersOf(run.spec, run.setting);
  const double islands = run.spec.islands();
  for (Program& founder : founders) {
    founder = AsIfScreened(std::move(founder), fold.sample.rows.size());
    forecast.first_generation.seconds += islands * trial(founder, tuning.full_evaluations());
    forecast.first_generation.tasks += islands;
  }
  // Those that win are among the dearer.
  std::ranges::stable_sort(founders, {}, [&](const Program& own) { return trial(own, 1); });
  const Program& usual = founders[founders.size() * 2 / 3];
  forecast.generation = Alike(islands * (run.spec.population() - run.spec.breeding().elites()),
                              trial(usual, tuning.evaluations()));
  forecast.validate = Alike(static_cast<double>(run.plan.folds.size()) *
                                (static_cast<double>(MostFounders(run.spec)) + others),
                            0.7 * (TuningSeconds(run, usual, fold.sample, tuning.evaluations()) +
                                   ValidationSeconds(run, usual, fold.selection)));
  ForecastFinishing(run, EnsembleLike(run, usual), true, forecast);
}

void ForecastPaperSearch(const Context& run, Forecast& forecast) {
  constexpr size_t kRunnersUp = 20;
  const v1::RunSpec& spec = run.spec;
  const size_t queries = spec.queries() == 0 ? run.plan.searched.size() : spec.queries();
  forecast.first_generation = forecast.generation =
      Scoring(run, size_t{spec.islands()} * spec.population(), queries);
  const size_t finalists =
      size_t{spec.islands()} * (spec.validation() > 0 ? spec.generations() : 1);
  forecast.validate = Scoring(run, finalists + kRunnersUp, run.plan.assessment.rows.size());
}

}  // namespace

Forecast ForecastOf(const Context& run) {
  const v1::RunSpec& spec = run.spec;
  Forecast forecast{.task_bytes = kOrdinaryTaskBytes};
  if (run.searches()) {
    SearchesKernels(spec) ? ForecastKernelSearch(run, forecast)
                          : ForecastPaperSearch(run, forecast);
  } else if (FitsPlainKernel(spec)) {
    const std::vector<Program> grid = PlainGrid(spec, run.data.training);
    forecast.validate = Alike(static_cast<double>(grid.size()),
                              ValidationSeconds(run, grid.front(), run.plan.selection));
    ForecastFinishing(run, grid.front(), false, forecast);
  } else if (!spec.measure().empty() && EndsInPredictor(spec)) {
    ForecastFinishing(run, *WrittenProgram(spec), spec.retune(), forecast);
  } else {
    forecast.validate = Scoring(run, 2, run.plan.assessment.rows.size());
  }
  return forecast;
}

Forecast ForecastAfterSearch(const Context& run, const std::vector<Finalist>& finalists) {
  const SearchFold& fold = run.plan.folds.front();
  Forecast forecast = run.forecast;
  double each = 0;
  for (const Finalist& finalist : finalists) {
    const Program& program = finalist.by_fold.front();
    each += (TuningSeconds(run, program, fold.sample, run.spec.tuning().evaluations()) +
             ValidationSeconds(run, program, fold.selection)) /
            static_cast<double>(finalists.size());
  }
  forecast.validate.seconds = forecast.validate.tasks * each;
  const Program fittest = AsIfScreened(finalists.front().by_fold.front(), fold.sample.rows.size());
  ForecastFinishing(run, EnsembleLike(run, fittest), true, forecast);
  forecast.task_bytes = run.forecast.task_bytes;
  return forecast;
}

v1::RunForecast ForecastToProto(const Context& run, uint32_t generation) {
  const Forecast& forecast = run.forecast;
  const Forecast::Step first = generation == 0 ? forecast.first_generation : Forecast::Step();
  const Forecast::Step later{SearchSecondsAfter(run, generation) - first.seconds,
                             forecast.generation.tasks};
  double total = 0;
  // With a core for every task.
  double shortest = 1e-12;
  for (const Forecast::Step& step :
       {first, later, forecast.validate, forecast.retune, forecast.solve}) {
    total += step.seconds;
    shortest += step.seconds / std::max(step.tasks, 1.0);
  }
  v1::RunForecast message;
  message.set_core_seconds(total);
  message.set_task_bytes(forecast.task_bytes);
  message.set_cores(static_cast<uint32_t>(std::clamp(std::round(total / shortest), 1.0, 1e6)));
  return message;
}

size_t MostFounders(const v1::RunSpec& spec) { return std::max(5U, spec.tuning().blend()) - 1; }

// Each member of a large table's ensemble is dear.
size_t MostMembers(const Context& run) {
  const size_t rows = run.data.training.count();
  const size_t divisor = 1 + (rows > 8000 ? 1 : 0) + (rows > 20'000 ? 1 : 0);
  return (run.spec.tuning().blend() + divisor - 1) / divisor;
}

double ScoringSeconds(const Context& run, size_t programs, size_t queries) {
  constexpr double kPerFeature = 0.2e-9;
  const size_t references = run.spec.predictor() == "direct" ? 1 : run.plan.measures.pool.size();
  return kPerFeature * static_cast<double>(programs * run.data.training.features()) *
         static_cast<double>(queries * references);
}

// A search for kernels mostly stalls as soon as it may.
double SearchSecondsAfter(const Context& run, uint32_t generation) {
  if (!run.searches()) return 0;
  uint32_t last = run.spec.generations();
  if (run.spec.has_tuning())
    last = std::min(last, std::max(run.spec.tuning().stall() + 1, generation + 1));
  const uint32_t first = std::max(generation, 1U);
  return (generation == 0 ? run.forecast.first_generation.seconds : 0) +
         ((std::max(last, first) - first) * run.forecast.generation.seconds);
}

}  // namespace kgp
