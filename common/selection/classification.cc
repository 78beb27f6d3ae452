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

ClassOutcomes OutcomesOf(const Rows& rows, const std::vector<double>& probabilities,
                         const v1::Column& target) {
  return {probabilities.size() / rows.count(), probabilities, rows.targets(), rows.weights(),
          Decision(target)};
}

v1::ClassScores ScoresToProto(const ClassScores& scores) {
  v1::ClassScores message;
  message.set_accuracy(scores.accuracy);
  message.set_balanced_accuracy(scores.balanced_accuracy);
  message.set_log_loss(scores.log_loss.value_or(0));
  return message;
}

std::vector<double> PriorsOf(const Rows& training, const DataPlan& plan, const v1::Column& target) {
  return ClassPriors(Gather(training.WithFeatures(0), plan.distinct), target.classes().size());
}

// The quoted labels of the classes that have scored rows, of which none was recognised.
std::vector<std::string> MissedClasses(const v1::Column& target, const Rows& scored,
                                       const std::vector<double>& probabilities) {
  const ClassOutcomes outcomes = OutcomesOf(scored, probabilities, target);
  const auto is_right = [&](uint32_t row) {
    return outcomes.Predicted(row) == ClassOf(scored, row);
  };
  std::vector<std::string> missed;
  for (const std::vector<uint32_t>& rows : RowsByClass(outcomes.actual)) {
    if (!rows.empty() && std::ranges::none_of(rows, is_right))
      missed.push_back(Quoted(LabelOf(target, outcomes.actual[rows.front()])));
  }
  return missed;
}

}  // namespace

std::vector<double> Classification::Outcomes(const std::vector<double>& predictions,
                                             const Rows& rows) const {
  std::vector<double> own(rows.count());
  for (size_t row = 0; row < own.size(); ++row)
    own[row] = predictions[(row * classes()) + ClassOf(rows, row)];
  return own;
}

double Classification::LossOf(double outcome) const { return LogLoss(outcome); }

double Classification::NegativeLogLikelihood(double mean_loss, size_t rows) const {
  return mean_loss * static_cast<double>(rows);
}

double Classification::RelativeError(const std::vector<double>& predictions,
                                     const Rows& rows) const {
  double of_the_priors = 1;
  for (const double prior : ClassPriors(rows, classes())) of_the_priors -= prior * prior;
  return ScoreClasses(OutcomesOf(rows, predictions, target())).brier /
         std::max(of_the_priors, 1e-12);
}

v1::Fit Classification::Scored(const DataPlan& plan, const std::vector<double>& predictions,
                               const Rows& rows) const {
  const ClassOutcomes outcomes = OutcomesOf(rows, predictions, target());
  const std::vector<double> priors =
      ForEveryRow(PriorsOf(training(), plan, target()), rows.count());
  const double of_the_priors =
      std::max(ScoreClasses(OutcomesOf(rows, priors, target())).brier, 1e-30);
  std::vector<double> briers = BrierScores(outcomes);
  for (size_t row = 0; row < briers.size(); ++row) briers[row] *= rows.weight(row) / of_the_priors;

  const ClassScores scores = ScoreClasses(outcomes);
  v1::Fit fit;
  fit.set_nmse(scores.brier / of_the_priors);
  *fit.mutable_class_scores() = ScoresToProto(scores);
  fit.set_nmse_standard_error(StandardError(briers, rows));
  fit.set_log_loss_standard_error(StandardError(Losses(predictions, rows), rows));
  return fit;
}

double Classification::Nmse(const DataPlan& plan, const Candidate& assessed) const {
  return Scored(plan, assessed.predictions, TargetsAt(plan.assessment.rows)).nmse();
}

Diagnostics Classification::Summarise(const DataPlan& plan, const Candidate& result,
                                      const Candidate& baseline, v1::Summary& summary) const {
  const Rows scored = TargetsAt(plan.assessment.rows);
  const std::vector<double> priors =
      ForEveryRow(PriorsOf(training(), plan, target()), scored.count());
  summary.mutable_fit()->MergeFrom(Scored(plan, result.predictions, scored));
  const v1::Fit plain =
      Scored(plan, (baseline.program == result.program ? result : baseline).predictions, scored);
  summary.mutable_baseline()->set_nmse(plain.nmse());
  *summary.mutable_baseline()->mutable_class_scores() = plain.class_scores();
  summary.set_mean_nmse(1);
  *summary.mutable_shares() = Scored(plan, priors, scored).class_scores();

  v1::Classifier classifier = result.fit.classifier();
  for (const v1::Classifier& later : result.fit.later_classifiers()) classifier.MergeFrom(later);
  summary.set_fitted_rows(result.fit.summary().fitted_rows());
  summary.set_support_vectors(static_cast<uint32_t>(SupportVectors(classifier).size()));
  for (const v1::Machine& machine : classifier.machines())
    summary.set_dual_objective(summary.dual_objective() + machine.objective());

  Diagnostics found;
  if (!ClearlyBeats(Losses(result.predictions, scored), Losses(priors, scored))) {
    found.push_back(
        Diagnose("no-signal", fmt::format("on {}, any lead over the class priors is within two "
                                          "standard errors, so it may be chance",
                                          Counted(scored.count(), "row"))));
  }
  if (const std::vector<std::string> missed = MissedClasses(target(), scored, result.predictions);
      !missed.empty()) {
    found.push_back(
        Diagnose("missed-class",
                 fmt::format("no scored row of {} was classified correctly{}",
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
