#include "common/model/interval_calibration.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "common/data/limits.h"
#include "common/data/sampling.h"
#include "common/data/schema.h"
#include "common/model/deviations.h"

namespace kgp {
namespace {

// A row is unusual if its deviation is this many times what nearly all training rows stay under.
constexpr double kUnusualFactor = 1.25;
constexpr double kUsualFraction = 0.99;

double MeanSquaredError(const Rows& training, const OutOfSample& sample) {
  double sum = 0;
  for (size_t place = 0; place < sample.rows.size(); ++place)
    sum += std::pow(sample.predictions[place] - training.targets()[sample.rows[place]], 2);
  return sum / static_cast<double>(sample.rows.size());
}

// Makes error cases of training rows. Each `bars` here is about training rows too.
class CaseMaker {
 public:
  using Bars = Deviations::Bars;

  CaseMaker(const Predictor& own, const Answerer& answerer, double error_variance)
      : own_(own),
        rows_behind_(answerer.rows_behind),
        deviations_(answerer.predictor, error_variance) {}

  // Each row does without what its prediction did without: itself, its group, or all held-out
  // groups.
  ErrorCases OutOfSampleCases(const OutOfSample& sample) const {
    const std::vector<uint32_t>& groups = own_.training().groups();
    std::set<uint32_t> held_out;
    if (sample.kind != v1::ERROR_KIND_TRAINING) {
      for (const uint32_t group : Gather(groups, sample.rows)) held_out.insert(group);
    }
    return CasesOf(sample, [&](size_t query, uint32_t row) {
      const uint32_t own = sample.rows[query];
      if (row == own || groups.empty()) return row == own;
      return sample.is_by_group ? BarredGroups(groups[own], own_.is_in_time()).Contains(groups[row])
                                : held_out.contains(groups[row]);
    });
  }

  ErrorCases BacktestCases(const v1::Backtest& dates, const v1::Column& feature,
                           const OutOfSample& later) const {
    const std::span<const float> column = own_.training().column(dates.feature());
    std::vector<float> cuts(later.rows.size(), -HUGE_VALF);
    for (const double date : dates.cuts()) {
      const auto cut = static_cast<float>(Standardise(feature, date));
      for (size_t query = 0; query < cuts.size(); ++query) {
        if (column[later.rows[query]] > cut) cuts[query] = cut;
      }
    }
    return CasesOf(later, [&](size_t query, uint32_t row) { return column[row] > cuts[query]; });
  }

  double UsualDeviation() const {
    const Rows& training = own_.training();
    Random random(0, Purpose::kExplainedRows);
    const std::vector<uint32_t> rows = SampleRows(training.count(), kSampleRows, random);
    const std::vector<uint32_t>& groups = training.groups();
    std::vector<double> all = DeviationsOf(Gather(training, rows), [&](size_t query, uint32_t row) {
      return groups.empty() ? row == rows[query] : groups[row] == groups[rows[query]];
    });
    std::ranges::sort(all);
    return all[std::llround(std::ceil(kUsualFraction * static_cast<double>(rows.size()))) - 1];
  }

 private:
  std::vector<double> DeviationsOf(const Rows& rows, const Bars& bars) const {
    if (rows_behind_.empty()) return deviations_.Of(rows, bars);
    return deviations_.Of(rows, [&](size_t query, uint32_t prototype) {
      return std::ranges::any_of(rows_behind_[prototype],
                                 [&](uint32_t row) { return bars(query, row); });
    });
  }

  ErrorCases CasesOf(const OutOfSample& sample, const Bars& bars) const {
    const Rows rows = Gather(own_.training(), sample.rows);
    const Outcomes outcomes = OutcomesOf(own_, sample);
    ErrorCases cases = deviations_.CasesFor(rows, Gather(own_.TrainingExposures(), sample.rows),
                                            outcomes.predicted, DeviationsOf(rows, bars));
    cases.targets = outcomes.actual;
    return cases;
  }

  const Predictor& own_;
  std::span<const std::vector<uint32_t>> rows_behind_;
  Deviations deviations_;
};

}  // namespace

absl::StatusOr<IntervalCalibration> CalibrateIntervals(const v1::Model& model, const Predictor& own,
                                                       const OutOfSample& sample,
                                                       const Answerer& answerer) {
  if (model.backtests_size() != model.summary().backtests_size())
    return BadInput("the model's backtests do not match its summary");
  v1::Intervals intervals;
  intervals.set_cases(static_cast<uint32_t>(sample.rows.size()));
  intervals.set_error_variance(MeanSquaredError(own.training(), sample));
  const CaseMaker maker(own, answerer, intervals.error_variance());
  ErrorCases cases = maker.OutOfSampleCases(sample);
  const ErrorModel errors = own.is_in_time() ? ErrorModel::OfOnePeriod(model.schema(), cases)
                                             : ErrorModel(model.schema(), cases);
  *intervals.mutable_errors() = errors.ToProto();
  *intervals.mutable_widening() = errors.widening();
  intervals.set_most_usual_deviation(kUnusualFactor * maker.UsualDeviation());
  for (int number = 0; number < model.backtests_size(); ++number) {
    const v1::Backtest& dates = model.summary().backtests(number);
    if (dates.feature() >= own.training().features())
      return BadInput("the model's backtests do not match its schema");
    KGP_ASSIGN_OR_RETURN(const OutOfSample later, SampleIn(model.backtests(number), own));
    const v1::Column& feature = model.schema().features(static_cast<int>(dates.feature()));
    v1::Intervals::Forecast& forecast = *intervals.add_forecasts();
    forecast.set_feature(dates.feature());
    forecast.set_end(static_cast<float>(Standardise(feature, dates.end())));
    *forecast.mutable_widening() =
        errors.WidenedFor(maker.BacktestCases(dates, feature, later)).widening();
  }
  return IntervalCalibration{std::move(intervals), std::move(cases)};
}

}  // namespace kgp
