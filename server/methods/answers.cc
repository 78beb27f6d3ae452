#include "server/methods/answers.h"

#include <algorithm>

#include "common/selection/retransformation.h"
#include "server/methods/final_choice.h"

namespace kgp {
namespace {

// On a larger table the folds fit a sample, and so err more than the model does. And a fold leaves
// out many groups or times at once.
bool AreFoldsLikeTheFit(const Context& run) {
  return run.data.training.groups().empty() &&
         std::ranges::all_of(run.plan.folds, [&run](const SearchFold& fold) {
           return 4 * fold.selection.parts.front().rows.size() >= 3 * run.plan.searched.size();
         });
}

v1::Fit FitFor(const Context& run, const RowNumbers& rows, const std::vector<double>& values) {
  v1::Fit fit;
  if (const v1::Column& target = run.data.schema.target(); target.has_transform())
    *fit.mutable_retransformation() =
        FitRetransformation(target, run.problem->TargetsAt(rows), values);
  return fit;
}

std::vector<double> CrossFitted(const Context& run, const RowNumbers& rows,
                                const std::vector<double>& values) {
  constexpr size_t kFolds = 5;
  std::vector<double> predictions(values.size());
  for (size_t fold = 0; fold < kFolds; ++fold) {
    std::vector<uint32_t> others = IndicesIn({0, rows.size()});
    std::erase_if(others, [fold](uint32_t place) { return place % kFolds == fold; });
    const v1::Fit fit = FitFor(run, Gather(rows, others), Gather(values, others));
    for (size_t place = fold; place < rows.size(); place += kFolds)
      predictions[place] = PredictionFor(run.data.schema.target(), fit, values[place]);
  }
  return predictions;
}

}  // namespace

Answers AnswersOf(const Context& run, const Outcome& outcome) {
  Answers answers{.assessment = outcome.result.predictions, .backtests = outcome.backtests};
  if (run.problem->classes() > 0) return answers;

  RowNumbers rows = run.plan.assessment.rows;
  std::vector<double> values = outcome.result.predictions;
  if (!outcome.out_of_fold.empty() && AreFoldsLikeTheFit(run)) {
    answers.searched = SelectionRows(run.plan);
    rows.insert(rows.end(), answers.searched.begin(), answers.searched.end());
    values.insert(values.end(), outcome.out_of_fold.begin(), outcome.out_of_fold.end());
  }
  answers.fit = FitFor(run, rows, values);
  const std::vector<double> predictions = CrossFitted(run, rows, values);
  const auto first_searched = predictions.end() - std::ssize(answers.searched);
  answers.assessment.assign(predictions.begin(), first_searched);
  answers.out_of_fold.assign(first_searched, predictions.end());
  for (std::vector<double>& backtest : answers.backtests) {
    for (double& value : backtest)
      value = PredictionFor(run.data.schema.target(), answers.fit, value);
  }
  return answers;
}

double NmseOf(const Context& run, const Answers& answers) {
  return run.problem->Nmse(run.plan, {.predictions = answers.assessment});
}

}  // namespace kgp
