#pragma once

#include "client/output/backtest_words.h"
#include "client/output/json_line.h"
#include "client/output/reporter.h"
#include "common/data/classes.h"
#include "common/data/target_range.h"

namespace kgp {

inline Json ScoresJson(const Scores& scores) {
  return {{"rows", scores.rows}, {"nmse", JsonOrNull(scores.nmse)}, {"rmse", scores.rmse},
          {"mae", scores.mae},   {"r2", JsonOrNull(scores.r2)},     {"bias", scores.bias}};
}

inline Json ScoresJson(const ClassScores& scores, const RankingScores& ranking) {
  return {{"rows", scores.rows},
          {"accuracy", scores.accuracy},
          {"log_loss", JsonOrNull(scores.log_loss)},
          {"balanced_accuracy", scores.balanced_accuracy},
          {"auc", JsonOrNull(ranking.auc)},
          {"average_precision", JsonOrNull(ranking.average_precision)},
          {"brier", ranking.brier}};
}

inline Json ScoresJson(const v1::ClassScores& scores) {
  return {{"accuracy", scores.accuracy()},
          {"log_loss", scores.log_loss()},
          {"balanced_accuracy", scores.balanced_accuracy()}};
}

inline Json ScoresJson(const std::optional<DistributionScores>& scores) {
  const auto field = [&scores](double DistributionScores::* member) {
    return scores ? Json(*scores.*member) : Json();
  };
  return {{"interval", field(&DistributionScores::level)},
          {"coverage", field(&DistributionScores::coverage)},
          {"crps", field(&DistributionScores::crps)},
          {"log_density", field(&DistributionScores::log_density)}};
}

inline Json ModelScoresJson(const Comparison& scores) {
  Json json = scores.classes ? ScoresJson(scores.classes->model, scores.classes->model_ranking)
                             : ScoresJson(scores.model);
  if (!scores.classes) json.update(ScoresJson(scores.distribution));
  json.update(
      {{"duplicate_rows", scores.duplicate_rows}, {"unanswered_rows", scores.unanswered_rows}});
  return json;
}

inline Json BaselineScoresJson(const Comparison& scores) {
  if (!scores.has_baseline) return nullptr;
  return scores.classes ? ScoresJson(scores.classes->baseline, scores.classes->baseline_ranking)
                        : ScoresJson(scores.baseline);
}

inline Json ScoresJson(const v1::Fit& fit, size_t rows) {
  Json scores = {{"rows", rows}, {"nmse", fit.nmse()}};
  if (fit.nmse_standard_error() > 0) scores["nmse_standard_error"] = fit.nmse_standard_error();
  if (fit.log_loss_standard_error() > 0)
    scores["log_loss_standard_error"] = fit.log_loss_standard_error();
  if (fit.has_class_scores()) scores.update(ScoresJson(fit.class_scores()));
  return scores;
}

inline Json FitJson(const v1::Summary& summary, const v1::Fit& fit) {
  return {{"measure", fit.measure()},
          {ErrorKindName(summary.error_kind()), ScoresJson(fit, summary.scored_rows())}};
}

// Empty unless there was a backtest.
inline Json BacktestJson(const v1::Summary& summary, const v1::Schema& schema) {
  const std::optional<BacktestWords> words = BacktestInWords(summary, schema);
  if (!words) return Json::object();
  Json later = ScoresJson(summary.backtests(0).fit(), summary.backtests(0).scored_rows());
  later.update({{"column", words->column}, {"after", words->cut}, {"until", words->end}});
  return {{"later", later}};
}

inline Json RangeJson(const v1::Column& target) {
  return HasClasses(target) ? Json() : Json(RangeName(target.range()));
}

inline Json FrontJson(const v1::Summary& summary) {
  Json front = Json::array();
  for (const v1::FrontEntry& entry : summary.front()) {
    front.push_back(
        {{"size", entry.size()}, {"nmse", entry.fit().nmse()}, {"measure", entry.fit().measure()}});
  }
  return front;
}

// Empty unless the target has classes.
inline Json SvmJson(const v1::Summary& summary, const v1::Column& target) {
  if (!HasClasses(target)) return Json::object();
  return {{"classes", LabelsOf(target)},
          {"shares", ScoresJson(summary.shares())},
          {"fitted_rows", summary.fitted_rows()},
          {"support_vectors", summary.support_vectors()},
          {"dual_objective", summary.dual_objective()}};
}

}  // namespace kgp
