#include "server/methods/training.h"

#include "common/data/classes.h"
#include "common/model/model_file.h"
#include "common/spec/spec.h"
#include "common/spec/written_program.h"
#include "server/methods/finishing.h"
#include "server/methods/forecast.h"
#include "server/methods/run_result.h"

namespace kgp {
namespace {

Async<Outcome> BaselineAlone() { co_return Outcome(); }

Async<Outcome> Method(Context& run) {
  const v1::RunSpec& spec = run.spec;
  if (run.searches()) return SearchesKernels(spec) ? Auto(run) : PaperSearch(run);
  run.EndSearch(v1::STOP_REASON_COMPLETED);
  run.executor.progress().outlook = {"solve", run.forecast.after_search()};
  if (FitsWidth(spec)) return Euclidean(run);
  if (FitsMatrix(spec)) return Mahalanobis(run);
  if (FitsPlainKernel(spec)) return PlainKernelGrid(run);
  if (spec.measure().empty()) return BaselineAlone();
  const Program written = *WrittenProgram(spec);
  return IsPredictor(written) ? WrittenPredictor(run, written) : WrittenMeasure(run, written);
}

Async<Candidate> BaselineInItsTime(Context& run, BaselineTime time) {
  // Under a time limit, the end is kept for the result.
  if (time == BaselineTime::kAfterSearch && run.spec.time_limit() == 0) co_await run.search_ended;
  Async found = run.executor.Stage("baseline", [&run] { return Baseline(run); });
  Candidate baseline = (co_await found).front();
  run.executor.progress().baseline_nmse = NmseOf(run, AnswersOf(run, {baseline}));
  co_return baseline;
}

Async<> Train(Context& run, BaselineTime baseline_time) {
  Async method = Method(run);
  Async finding_baseline = BaselineInItsTime(run, baseline_time);
  Outcome outcome = co_await method;
  const Candidate baseline = co_await finding_baseline;
  if (outcome.result.program.empty())
    outcome.result = {baseline.program, baseline.predictions, {}, baseline.loss};

  std::vector<Async<std::vector<double>>> backtests;
  while (backtests.size() < run.plan.backtests.size())
    backtests.push_back(Backtest(run, outcome.result, backtests.size()));
  outcome.backtests = co_await WhenAll(std::move(backtests));
  const Answers answers = AnswersOf(run, outcome);
  const Answers of_baseline = AnswersOf(run, {baseline});

  Progress& progress = run.executor.progress();
  const v1::RunResult result = Conclude(run, outcome, answers, baseline, of_baseline);
  progress.model = std::make_shared<const std::string>(
      EncodeModel(BuildModel(run, std::move(outcome), answers, baseline, result.summary())));
  *progress.events.emplace_back().mutable_result() = result;
  co_return {};
}

}  // namespace

absl::StatusOr<std::shared_ptr<Training>> Training::Create(v1::RunSpec spec, RunData data,
                                                           SavedProgress saved,
                                                           BaselineTime baseline_time) {
  KGP_RETURN_IF_ERROR(CheckSpecFitsData(spec, data.training.count(), data.training.features()));
  if (Classifies(spec) != HasClasses(data.schema.target()))
    return BadInput("the spec and the dataset disagree on whether the target has classes");
  std::shared_ptr<Training> training(
      new Training(std::move(spec), std::move(data), std::move(saved), baseline_time));
  KGP_ASSIGN_OR_RETURN(training->context_.plan, training->context_.problem->Plan());
  training->context_.forecast = ForecastOf(training->context_);
  return training;
}

Requests Training::Step(const Replies& replies) {
  context_.executor.Deliver(replies);
  if (!method_) method_.emplace(Train(context_, baseline_time_));
  return context_.executor.TakeRequests();
}

}  // namespace kgp
