#include "common/model/uncertainty.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/base/text.h"
#include "common/model/interval_calibration.h"
#include "common/model/parallel.h"

namespace kgp {

absl::StatusOr<Uncertainty> Uncertainty::Create(const v1::Model& model,
                                                const Predictor& predictor) {
  if (model.has_compact()) {
    KGP_ASSIGN_OR_RETURN(Uncertainty uncertainty,
                         At("the model's intervals",
                            FromProto(model.schema(), predictor, model.compact().intervals())));
    uncertainty.sample_.kind = model.summary().error_kind();
    return uncertainty;
  }
  KGP_ASSIGN_OR_RETURN(OutOfSample sample, OutOfSampleForIntervals(model, predictor));
  KGP_ASSIGN_OR_RETURN(IntervalCalibration calibration,
                       CalibrateIntervals(model, predictor, sample, {predictor}));
  KGP_ASSIGN_OR_RETURN(Uncertainty uncertainty,
                       FromProto(model.schema(), predictor, calibration.intervals));
  uncertainty.sample_ = std::move(sample);
  uncertainty.cases_ = std::move(calibration.cases);
  return uncertainty;
}

absl::StatusOr<Uncertainty> Uncertainty::FromProto(const v1::Schema& schema,
                                                   const Predictor& predictor,
                                                   const v1::Intervals& intervals) {
  KGP_ASSIGN_OR_RETURN(const ErrorModel plain, ErrorModel::FromProto(schema, intervals.errors()));
  if (std::isnan(intervals.error_variance())) return BadInput("the error's variance is no number");
  Uncertainty uncertainty(predictor, intervals);
  plain.MarkFeatures(uncertainty.used_features_);
  KGP_ASSIGN_OR_RETURN(ErrorModel usual, plain.With(intervals.widening()));
  uncertainty.errors_.push_back(std::move(usual));
  for (const v1::Intervals::Forecast& forecast : intervals.forecasts()) {
    if (std::cmp_greater_equal(forecast.feature(), schema.features_size()))
      return BadInput("a forecast does not match the features");
    uncertainty.used_features_[forecast.feature()] = true;
    KGP_ASSIGN_OR_RETURN(ErrorModel later, plain.With(forecast.widening()));
    uncertainty.errors_.push_back(std::move(later));
  }
  return uncertainty;
}

absl::Status Uncertainty::CheckLevel(double level) const {
  const auto count = static_cast<double>(size_t{intervals_.cases()});
  if ((count + 1) * level <= count + 1e-9) return absl::OkStatus();
  return BadInput(
      "its error was measured on {}, which is enough for a level of at most {}. Ask for no more, "
      "or train on more rows",
      Counted(size_t{intervals_.cases()}, "row"), std::floor(1e4 * count / (count + 1)) / 1e4);
}

absl::Status Uncertainty::CheckQuantile(double probability) const {
  if (CheckLevel(std::abs((2 * probability) - 1)).ok()) return absl::OkStatus();
  const double least = std::ceil(1e4 / (2 * static_cast<double>(size_t{intervals_.cases()} + 1)));
  return BadInput(
      "its error was measured on {}, which is enough for quantiles from {} to {}. Ask for none "
      "beyond, or train on more rows",
      Counted(size_t{intervals_.cases()}, "row"), least / 1e4, (1e4 - least) / 1e4);
}

std::vector<RowUncertainty> Uncertainty::For(const Rows& rows, std::span<const double> exposures,
                                             const Predictions& predictions, size_t threads) const {
  const auto deviations_of = [this](const Rows& some) { return deviations_.Of(some, nullptr); };
  std::vector<double> deviations;
  for (const std::vector<double>& part :
       AnswerInParts(rows, copies().size(), threads, deviations_of))
    deviations.insert(deviations.end(), part.begin(), part.end());
  const ErrorCases cases = deviations_.CasesFor(rows, {exposures.begin(), exposures.end()},
                                                predictions.values, deviations);
  std::vector<RowUncertainty> all;
  all.reserve(rows.count());
  for (const Distribution& own : errors_.front().For(cases)) {
    const double ratio = errors_.front().ExposureRatio(cases.exposure(all.size()));
    all.push_back({own, deviations[all.size()] > intervals_.most_usual_deviation() ||
                            (ratio > 0 && std::max(ratio, 1 / ratio) > kUnusualExposure)});
  }
  // The first has the last word.
  for (int number = intervals_.forecasts_size(); number-- > 0;) {
    const v1::Intervals::Forecast& forecast = intervals_.forecasts(number);
    const std::span<const float> dates = rows.column(forecast.feature());
    const auto is_later = [&forecast](float date) { return date > forecast.end(); };
    if (std::ranges::none_of(dates, is_later)) continue;
    const std::vector<Distribution> later = errors_[number + 1].For(cases);
    for (size_t row = 0; row < rows.count(); ++row) {
      if (is_later(dates[row])) all[row].distribution = later[row];
    }
  }
  for (const size_t row : predictions.far_rows) all[row].is_unusual = true;
  for (const size_t row : predictions.unanswered_rows) all[row].is_unusual = true;
  return all;
}

}  // namespace kgp
