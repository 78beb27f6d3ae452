#include "common/selection/regression.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/base/text.h"
#include "common/data/schema.h"
#include "common/kernel/seeds.h"
#include "common/measure/head.h"
#include "common/measure/monitor.h"
#include "common/selection/metrics.h"

namespace kgp {
namespace {

// A row with no answer is charged as the mean is.
std::vector<double> SquaredErrors(const v1::Column& target, const Rows& rows,
                                  const std::vector<double>& predictions) {
  const double mean = Standardise(target, OwnMean(target));
  std::vector<double> squares(rows.count());
  for (size_t row = 0; row < squares.size(); ++row)
    squares[row] =
        SquaredError(target, rows, row, std::isnan(predictions[row]) ? mean : predictions[row]);
  return squares;
}

double WeightedMean(const std::vector<double>& weighted, const Rows& rows) {
  return std::accumulate(weighted.begin(), weighted.end(), 0.0) / rows.TotalWeight();
}

}  // namespace

std::vector<double> Regression::Outcomes(const std::vector<double>& predictions,
                                         const Rows& rows) const {
  std::vector<double> errors(rows.count());
  std::ranges::transform(predictions, rows.targets(), errors.begin(), std::minus());
  return errors;
}

double Regression::LossOf(double outcome) const { return std::min(outcome * outcome, 1e200); }

double Regression::NegativeLogLikelihood(double mean_loss, size_t rows) const {
  return static_cast<double>(rows) * std::log(mean_loss + 1e-12) / 2;
}

// The targets are standardised.
double Regression::RelativeError(const std::vector<double>& predictions, const Rows& rows) const {
  return WeightedMean(Losses(predictions, rows), rows);
}

v1::Fit Regression::Scored(const DataPlan& /*plan*/, const std::vector<double>& predictions,
                           const Rows& rows) const {
  const std::vector<double> errors = SquaredErrors(target(), rows, predictions);
  v1::Fit fit;
  fit.set_nmse(WeightedMean(errors, rows));
  fit.set_nmse_standard_error(StandardError(errors, rows));
  return fit;
}

double Regression::Nmse(const DataPlan& plan, const Candidate& assessed) const {
  return Scored(plan, assessed.predictions, TargetsAt(plan.assessment.rows)).nmse();
}

Diagnostics Regression::Summarise(const DataPlan& plan, const Candidate& result,
                                  const Candidate& baseline, v1::Summary& summary) const {
  const Rows scored = TargetsAt(plan.assessment.rows);
  const std::vector<double> errors = SquaredErrors(target(), scored, result.predictions);
  const std::vector<double> of_the_mean =
      SquaredErrors(target(), scored, std::vector<double>(scored.count(), NAN));
  summary.mutable_fit()->MergeFrom(Scored(plan, result.predictions, scored));
  const double nmse = summary.fit().nmse();
  summary.mutable_baseline()->set_nmse(Nmse(plan, baseline));
  summary.set_mean_nmse(WeightedMean(of_the_mean, scored));
  summary.set_cells(static_cast<uint32_t>(result.fit.cells_size()));
  summary.set_width(result.width);
  // Nothing can beat the mean of a constant.
  if (target().deviation() == 0) return {};

  Diagnostics found;
  if (nmse >= summary.mean_nmse() ||
      (IsPredictor(result.program) && IsConstantModel(result.program))) {
    found.push_back(Diagnose(
        "no-signal", "the model predicts no better than the target's mean: it found nothing"));
  } else if (IsPredictor(result.program) && !ClearlyBeats(errors, of_the_mean)) {
    found.push_back(Diagnose("no-signal",
                             fmt::format("on {}, the model's lead over the target's mean is within "
                                         "two standard errors: it found nothing that they confirm",
                                         Counted(scored.count(), "row"))));
  } else if (result.program != baseline.program && result.width == 0 &&
             nmse >= summary.baseline().nmse()) {
    found.push_back(Diagnose("no-better-than-baseline",
                             "the model predicts no better than the Euclidean baseline"));
  }
  if (result.loss.unweighted > 0) {
    found.push_back(Diagnose(
        "no-prediction", fmt::format("{} for {} of the {} scored. Such rows get no prediction, and "
                                     "the error charges each what the mean would miss it by",
                                     WhyNoAnswer(result.program), Grouped(result.loss.unweighted),
                                     Counted(scored.count(), "row"))));
  }
  if (result.loss.is_cut_off) {
    found.push_back(Diagnose("monitor-cut-off",
                             fmt::format("for some pairs of rows the measure passes the iteration "
                                         "monitor's limit of {} bodies, and they have no weight",
                                         Grouped(kMonitorLimit))));
  }
  return found;
}

Diagnostics Regression::InputDiagnostics() const {
  if (target().deviation() != 0) return {};
  return {Diagnose(
      "constant-target",
      fmt::format("the target {} is {} in every training row, so the model always predicts that",
                  Quoted(target().name()), OwnMean(target())),
      {.column = target().name()})};
}

}  // namespace kgp
