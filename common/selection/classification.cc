#include "common/selection/classification.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/base/text.h"
#include "common/data/classes.h"
#include "common/data/duplicates.h"
#include "common/estimators/svm/one_vs_one.h"
#include "common/selection/metrics.h"
#include "common/spec/spec.h"

namespace kgp {
namespace {

ClassOutcomes OutcomesOf(const Rows& rows, const std::vector<double>& probabilities) {
  return {probabilities.size() / rows.count(), probabilities, rows.targets(), rows.weights()};
}

ClassScores ScoresOf(const Rows& rows, const std::vector<double>& probabilities) {
  return ScoreClasses(OutcomesOf(rows, probabilities));
}

v1::ClassScores ScoresToProto(const ClassScores& scores) {
  v1::ClassScores message;
  message.set_accuracy(scores.accuracy);
  message.set_balanced_accuracy(scores.balanced_accuracy);
  message.set_log_loss(scores.log_loss.value_or(0));
  return message;
}

ClassScores ScoresOfThePriors(const Rows& training, const DataPlan& plan, size_t classes) {
  const Rows targets = training.WithFeatures(0);
  const std::vector<double> priors = ClassPriors(Gather(targets, plan.distinct), classes);
  return ScoresOf(Gather(targets, plan.assessment.rows),
                  ForEveryRow(priors, plan.assessment.rows.size()));
}

// The quoted labels of the classes that have scored rows, of which none was recognised.
std::vector<std::string> MissedClasses(const v1::Column& target, const Rows& scored,
                                       const std::vector<double>& probabilities) {
  const ClassOutcomes outcomes = OutcomesOf(scored, probabilities);
  const auto is_right = [&](uint32_t row) {
    return Likeliest(outcomes.Of(row)) == ClassOf(scored, row);
  };
  std::vector<std::string> missed;
  for (const std::vector<uint32_t>& rows : RowsByClass(outcomes.actual)) {
    if (!rows.empty() && std::ranges::none_of(rows, is_right))
      missed.push_back(Quoted(LabelOf(target, outcomes.actual[rows.front()])));
  }
  return missed;
}

}  // namespace

Rows Classification::Weigh(Rows rows) const { return WithClassWeights(std::move(rows), target()); }

std::vector<double> Classification::Outcomes(const std::vector<double>& predictions,
                                             const Rows& rows) const {
  std::vector<double> own(rows.count());
  for (size_t row = 0; row < own.size(); ++row)
    own[row] = predictions[(row * classes()) + ClassOf(rows, row)];
  return own;
}

double Classification::LossOf(double outcome) const { return -std::log(std::max(outcome, 1e-15)); }

double Classification::NegativeLogLikelihood(double mean_loss, size_t rows) const {
  return mean_loss * static_cast<double>(rows);
}

double Classification::RelativeError(const std::vector<double>& predictions,
                                     const Rows& rows) const {
  double of_the_priors = 1;
  for (const double prior : ClassPriors(rows, classes())) of_the_priors -= prior * prior;
  return ScoresOf(rows, predictions).brier / std::max(of_the_priors, 1e-12);
}

double Classification::Nmse(const DataPlan& plan, const Candidate& assessed) const {
  const Rows scored = Gather(training(), plan.assessment.rows);
  const double brier = ScoresOf(scored, assessed.predictions).brier;
  return brier / std::max(ScoresOfThePriors(training(), plan, classes()).brier, 1e-30);
}

Diagnostics Classification::Summarise(const DataPlan& plan, const Candidate& result,
                                      const Candidate& baseline, v1::Summary& summary) const {
  const Rows scored = Gather(training(), plan.assessment.rows);
  const auto describe = [&](const Candidate& candidate, v1::Fit& fit) {
    fit.set_nmse(Nmse(plan, candidate));
    *fit.mutable_class_scores() = ScoresToProto(ScoresOf(scored, candidate.predictions));
  };
  describe(result, *summary.mutable_fit());
  describe(baseline.program == result.program ? result : baseline, *summary.mutable_baseline());
  std::vector<double> briers = BrierScores(OutcomesOf(scored, result.predictions));
  const double of_the_priors =
      std::max(ScoresOfThePriors(training(), plan, classes()).brier, 1e-30);
  for (size_t row = 0; row < briers.size(); ++row)
    briers[row] *= scored.weight(row) / of_the_priors;
  summary.mutable_fit()->set_nmse_standard_error(StandardError(briers, scored));
  summary.mutable_fit()->set_log_loss_standard_error(
      StandardError(Losses(result.predictions, scored), scored));
  summary.set_mean_nmse(1);
  *summary.mutable_shares() = ScoresToProto(ScoresOfThePriors(training(), plan, classes()));
  v1::Classifier classifier = result.fit.classifier();
  for (const v1::Classifier& later : result.fit.later_classifiers()) classifier.MergeFrom(later);
  summary.set_fitted_rows(result.fit.summary().fitted_rows());
  summary.set_support_vectors(static_cast<uint32_t>(SupportVectors(classifier).size()));
  for (const v1::Machine& machine : classifier.machines())
    summary.set_dual_objective(summary.dual_objective() + machine.objective());

  Diagnostics found;
  // Under the classes' weights, which are what the model was asked to serve.
  const Rows weighted = Weighted(plan.assessment.rows);
  const std::vector<double> priors = ClassPriors(
      WithClassWeights(Gather(training().WithFeatures(0), plan.distinct), target()), classes());
  if (!ClearlyBeats(Losses(result.predictions, weighted),
                    Losses(ForEveryRow(priors, weighted.count()), weighted))) {
    found.push_back(
        Diagnose("no-signal", fmt::format("on {}, the model does no better than the classes' "
                                          "shares, or only by what may be chance",
                                          Counted(weighted.count(), "row"))));
  }
  if (const std::vector<std::string> missed = MissedClasses(target(), scored, result.predictions);
      !missed.empty()) {
    found.push_back(
        Diagnose("missed-class",
                 fmt::format("no scored row of {} was recognised{}",
                             missed.size() > 3 ? fmt::format("{} of the classes", missed.size())
                                               : fmt::to_string(fmt::join(missed, " or ")),
                             HasClassWeights(target()) || !training().groups().empty()
                                 ? ""
                                 : ". If a rare class matters as much as a common one, pass "
                                   "--class-weight balanced"),
                 {.column = target().name()}));
  }
  if (HasGivenUp(classifier)) {
    found.push_back(
        Diagnose("solver-unfinished",
                 fmt::format("the solver stopped after {} steps, short of its tolerance. Lower C, "
                             "raise the tolerance, or let kgp standardise the features",
                             Grouped(kMaxSolverSteps))));
  }
  return found;
}

Diagnostics Classification::InputDiagnostics() const {
  Diagnostics found;
  const size_t count = training().count();
  if (const size_t copies = count - RowsToValidateClassesOn(training()).size();
      5 * copies > count) {
    found.push_back(Diagnose(
        "duplicate-rows",
        fmt::format("{} of the {} repeat an earlier one. They count in the fit, but the scores and "
                    "the probabilities are those of rows that the model has not met",
                    Grouped(copies), Counted(count, "row"))));
  }
  if (const size_t most = ExactRows(spec(), training().features());
      most < count && !HasLinearFit(spec())) {
    found.push_back(Diagnose(
        "sampled-rows",
        fmt::format("an SVM is fitted to a sample of {} of the {}. exact_rows and the number "
                    "of features set that limit. --predictor gp-classifier takes them all",
                    Grouped(most), Counted(count, "row"))));
  }
  return found;
}

}  // namespace kgp
