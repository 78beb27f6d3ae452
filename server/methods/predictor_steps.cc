#include "server/methods/predictor_steps.h"

#include <algorithm>

#include "common/estimators/ensemble_fit.h"
#include "common/estimators/registry.h"
#include "common/expr/ensemble.h"
#include "common/model/stored_fit.h"
#include "common/selection/ensemble_selection.h"
#include "common/selection/screening.h"
#include "common/selection/tuning.h"
#include "common/spec/spec.h"
#include "server/jobs/fit_job.h"
#include "server/jobs/tune_job.h"
#include "server/jobs/validate_job.h"

namespace kgp {
namespace {

Async<Candidates> Attempt(Context& run, std::vector<Program> programs, const Validation& validation,
                          v1::FitOptions options) {
  std::vector<ValidateJob::Part> parts;
  parts.reserve(validation.parts.size());
  for (const ValidationPart& part : validation.parts)
    parts.push_back({run.PublishForFit(part.rows, validation.ranks), part.folds, part.places});
  const auto job = std::make_shared<ValidateJob>(programs, std::move(parts), std::move(options));
  double seconds = 0;
  for (const Program& program : programs) seconds += ValidationSeconds(run, program, validation);
  if (!programs.empty()) co_await run.executor.Map(job, seconds);
  co_return job->candidates();
}

bool HasFailed(const Candidate& candidate) { return candidate.predictions.empty(); }

}  // namespace

v1::FitOptions FitOptionsOf(const Context& run, v1::FitOptions::Precision precision,
                            const Calibrations& calibrations) {
  v1::FitOptions options;
  options.set_classes(static_cast<uint32_t>(run.problem->classes()));
  *options.mutable_solver() = run.spec.svm();
  options.set_precision(precision);
  *options.mutable_calibrations() = calibrations;
  return options;
}

double TuningSeconds(const Context& run, const Program& program, const TuningSample& sample,
                     uint32_t evaluations) {
  return static_cast<double>(ExpectedEvaluations(program, evaluations)) *
         run.costs.Likelihood(
             SearchesKernels(run.spec) ? AsIfScreened(program, sample.rows.size()) : program,
             sample.block_rows);
}

double ValidationSeconds(const Context& run, const Program& program, const Validation& validation) {
  double seconds = 0;
  for (const ValidationPart& part : validation.parts)
    seconds += static_cast<double>(part.folds.size()) * run.costs.Fit(program, part.rows.size());
  return seconds;
}

Async<Candidates> Tune(Context& run, std::vector<Program> programs, const TuningSample& sample,
                       uint32_t evaluations, double complexity_penalty, uint32_t first_bag) {
  double seconds = 0;
  for (const Program& program : programs)
    seconds += TuningSeconds(run, program, sample, evaluations);
  const auto job =
      std::make_shared<TuneJob>(std::move(programs), run.PublishForTuning(sample),
                                TuningOptions{sample.block_rows, evaluations, complexity_penalty,
                                              first_bag, SearchesKernels(run.spec)});
  if (job->task_count() > 0) co_await run.executor.Map(job, seconds);
  co_return AsCandidates(job->tuned());
}

Async<Candidates> TryOut(Context& run, std::vector<Program> programs, const Validation& validation,
                         v1::FitOptions::Precision precision) {
  return Attempt(run, std::move(programs), validation, FitOptionsOf(run, precision));
}

Async<> Unvalidated(Context& run, const Program& program) {
  return run.executor.Fail(
      BadInput("in cross-validation, {}", EstimatorOf(program).traits().why_unvalidated));
}

Async<Candidates> Pick(Context& run, std::vector<Program> programs, const Validation& validation) {
  // A slow program is not worth the wait while another has an answer.
  Candidates validated = co_await TryOut(run, programs, validation);
  if (std::ranges::all_of(validated, HasFailed))
    validated = co_await TryOut(run, programs, validation, v1::FitOptions::PRECISION_ROUGH);
  std::erase_if(validated, HasFailed);
  if (validated.empty()) co_await Unvalidated(run, programs.front());
  co_return Candidates(1, Selector(*run.problem, validation.rows).Best(validated));
}

Async<Candidates> TryToAssess(Context& run, Candidate candidate, const Validation& validation) {
  const std::vector<Member> members = MembersOf(candidate.program);
  const Candidates validated =
      co_await Attempt(run, ProgramsOf(members), validation,
                       FitOptionsOf(run, v1::FitOptions::PRECISION_ROUGH, candidate.calibrations));
  candidate.predictions.clear();
  if (std::ranges::any_of(validated, HasFailed)) co_return Candidates(1, candidate);
  candidate.calibrations.Clear();
  for (const Candidate& member : validated) candidate.calibrations.MergeFrom(member.calibrations);
  for (size_t member = 0; member < members.size(); ++member)
    AddMultiple(members[member].weight, validated[member].predictions, candidate.predictions);
  co_return Candidates(1, candidate);
}

Async<Candidates> Assess(Context& run, Candidate candidate, const Validation& validation) {
  Candidates assessed = co_await TryToAssess(run, std::move(candidate), validation);
  if (HasFailed(assessed.front())) co_await Unvalidated(run, assessed.front().program);
  co_return assessed;
}

Async<Candidates> Fit(Context& run, Candidate candidate, Partitioning partitioning,
                      v1::FitOptions::Precision precision) {
  std::vector<RankedShard> shards;
  shards.reserve(partitioning.partitions.size());
  for (const RowNumbers& rows : partitioning.partitions)
    shards.push_back(run.PublishForFit(rows, run.plan.ranks));
  double seconds = 0;
  for (const Member& member : MembersOf(candidate.program)) {
    for (const RankedShard& shard : shards) seconds += run.costs.Fit(member.program, shard.rows);
  }
  const auto job =
      std::make_shared<FitJob>(ProgramsOf(MembersOf(candidate.program)), std::move(shards),
                               FitOptionsOf(run, precision, candidate.calibrations));
  if (job->task_count() > 0) co_await run.executor.Map(job, seconds);
  candidate.fit = StoreFit(partitioning, job->solutions());
  co_return Candidates(1, candidate);
}

}  // namespace kgp
