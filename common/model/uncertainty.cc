#include "common/model/uncertainty.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "common/base/text.h"
#include "common/data/duplicates.h"
#include "common/data/limits.h"
#include "common/data/sampling.h"
#include "common/data/schema.h"
#include "common/model/parallel.h"

namespace kgp {
namespace {

// A row is unusual if its deviation is this many times what nearly all training rows stay under.
constexpr double kUnusualFactor = 1.25;
constexpr double kUsualFraction = 0.99;
// Or if its exposure is this many times beyond those that calibrated the distributions.
constexpr double kUnusualExposure = 2;

double MeanSquaredError(const Rows& training, const OutOfSample& sample) {
  double sum = 0;
  for (size_t place = 0; place < sample.rows.size(); ++place)
    sum += std::pow(sample.predictions[place] - training.targets()[sample.rows[place]], 2);
  return sum / static_cast<double>(sample.rows.size());
}

std::vector<bool> CopiesAmong(const Rows& training) {
  std::vector<bool> is_copy(training.count(), true);
  for (const uint32_t row : DistinctRows(training)) is_copy[row] = false;
  return is_copy;
}

}  // namespace

absl::StatusOr<Uncertainty> Uncertainty::Create(const v1::Model& model,
                                                const Predictor& predictor) {
  KGP_ASSIGN_OR_RETURN(OutOfSample sample, OutOfSampleForIntervals(model, predictor));
  Uncertainty uncertainty(model, predictor, std::move(sample));
  if (model.backtests_size() != model.summary().backtests_size())
    return BadInput("the model's backtests do not match its summary");
  for (int number = 0; number < model.backtests_size(); ++number) {
    const v1::Backtest& dates = model.summary().backtests(number);
    if (dates.feature() >= predictor.training().features())
      return BadInput("the model's backtests do not match its schema");
    KGP_ASSIGN_OR_RETURN(const OutOfSample later, SampleIn(model.backtests(number), predictor));
    uncertainty.Backtest(dates, model.schema().features(static_cast<int>(dates.feature())), later);
  }
  return uncertainty;
}

Uncertainty::Uncertainty(const v1::Model& model, const Predictor& predictor, OutOfSample sample)
    : predictor_(predictor),
      sample_(std::move(sample)),
      error_variance_(MeanSquaredError(predictor.training(), sample_)),
      is_copy_(CopiesAmong(predictor.training())),
      cases_(CasesOf(sample_, BarsOutOfSample())),
      errors_(predictor.is_in_time() ? ErrorModel::OfOnePeriod(model.schema(), cases_)
                                     : ErrorModel(model.schema(), cases_)),
      most_usual_deviation_(kUnusualFactor * UsualDeviation()) {}

void Uncertainty::Backtest(const v1::Backtest& dates, const v1::Column& feature,
                           const OutOfSample& later) {
  const std::span<const float> column = predictor_.training().column(dates.feature());
  std::vector<float> cuts(later.rows.size(), -HUGE_VALF);
  for (const double date : dates.cuts()) {
    const auto cut = static_cast<float>(Standardise(feature, date));
    for (size_t query = 0; query < cuts.size(); ++query) {
      if (column[later.rows[query]] > cut) cuts[query] = cut;
    }
  }
  const ErrorCases cases =
      CasesOf(later, [&](size_t query, uint32_t row) { return column[row] > cuts[query]; });
  forecasts_.push_back({dates.feature(), static_cast<float>(Standardise(feature, dates.end())),
                        errors_.WidenedFor(cases)});
}

absl::Status Uncertainty::CheckLevel(double level) const {
  const auto count = static_cast<double>(sample_.rows.size());
  if ((count + 1) * level <= count + 1e-9) return absl::OkStatus();
  return BadInput(
      "its error was measured on {}, which can vouch for a level of at most {}. Ask for no more, "
      "or train on more rows",
      Counted(sample_.rows.size(), "row"), std::floor(1e4 * count / (count + 1)) / 1e4);
}

absl::Status Uncertainty::CheckQuantile(double probability) const {
  if (CheckLevel(std::abs((2 * probability) - 1)).ok()) return absl::OkStatus();
  const double least = std::ceil(1e4 / (2 * static_cast<double>(sample_.rows.size() + 1)));
  return BadInput(
      "its error was measured on {}, which can vouch for quantiles from {} to {}. Ask for none "
      "beyond, or train on more rows",
      Counted(sample_.rows.size(), "row"), least / 1e4, (1e4 - least) / 1e4);
}

std::vector<double> Uncertainty::Deviations(const Rows& rows, const Bars& bars) const {
  const auto or_copy = [&](size_t query, uint32_t row) {
    return is_copy_[row] || (bars && bars(query, row));
  };
  std::vector<double> deviations =
      predictor_.fitted()
          .Predict(predictor_.Prepared(rows), {false, or_copy, error_variance_})
          .variances;
  for (double& deviation : deviations) deviation = std::sqrt(deviation);
  return deviations;
}

// Each row does without what its prediction did without: itself, its group, or all held-out groups.
Uncertainty::Bars Uncertainty::BarsOutOfSample() const {
  const std::vector<uint32_t>& groups = predictor_.training().groups();
  std::set<uint32_t> held_out;
  if (sample_.kind != v1::ERROR_KIND_TRAINING) {
    for (const uint32_t group : Gather(groups, sample_.rows)) held_out.insert(group);
  }
  return [this, &groups, held_out = std::move(held_out)](size_t query, uint32_t row) {
    const uint32_t own = sample_.rows[query];
    if (row == own || groups.empty()) return row == own;
    return sample_.is_by_group
               ? BarredGroups(groups[own], predictor_.is_in_time()).Contains(groups[row])
               : held_out.contains(groups[row]);
  };
}

double Uncertainty::UsualDeviation() const {
  const Rows& training = predictor_.training();
  Random random(0, Purpose::kExplainedRows);
  const std::vector<uint32_t> rows = SampleRows(training.count(), kSampleRows, random);
  const std::vector<uint32_t>& groups = training.groups();
  std::vector<double> deviations =
      Deviations(Gather(training, rows), [&](size_t query, uint32_t row) {
        return groups.empty() ? row == rows[query] : groups[row] == groups[rows[query]];
      });
  std::ranges::sort(deviations);
  return deviations[std::llround(std::ceil(kUsualFraction * static_cast<double>(rows.size()))) - 1];
}

ErrorCases Uncertainty::CasesFor(Rows rows, std::vector<double> exposures,
                                 std::vector<double> means, std::vector<double> deviations) const {
  const v1::Column& target = predictor_.target();
  ErrorCases cases{std::move(rows), std::move(means), std::move(deviations), std::move(exposures)};
  for (size_t row = 0; row < cases.means.size(); ++row) {
    double factor = cases.exposure(row);
    // The slope of the transform's inverse.
    if (target.has_transform() && target.deviation() > 0) {
      const double shift = target.transform().kind() == v1::Transform::KIND_LOG1P ? factor : 0;
      factor = (cases.means[row] + shift) * target.deviation() / OwnDeviation(target);
    }
    cases.deviations[row] = std::fmin(std::fmax(factor * cases.deviations[row], 1e-100), 1e100);
  }
  return cases;
}

ErrorCases Uncertainty::CasesOf(const OutOfSample& sample, const Bars& bars) const {
  const Rows rows = Gather(predictor_.training(), sample.rows);
  const Outcomes outcomes = OutcomesOf(predictor_, sample);
  ErrorCases cases = CasesFor(rows, Gather(predictor_.TrainingExposures(), sample.rows),
                              outcomes.predicted, Deviations(rows, bars));
  cases.targets = outcomes.actual;
  return cases;
}

std::vector<RowUncertainty> Uncertainty::For(const Rows& rows, std::span<const double> exposures,
                                             const Predictions& predictions, size_t threads) const {
  const auto deviations_of = [this](const Rows& some) { return Deviations(some, nullptr); };
  std::vector<double> deviations;
  for (const std::vector<double>& part :
       AnswerInParts(rows, is_copy_.size(), threads, deviations_of))
    deviations.insert(deviations.end(), part.begin(), part.end());
  const ErrorCases cases =
      CasesFor(rows, {exposures.begin(), exposures.end()}, predictions.values, deviations);
  std::vector<RowUncertainty> all;
  all.reserve(rows.count());
  for (const Distribution& own : errors_.For(cases)) {
    const double ratio = errors_.ExposureRatio(cases.exposure(all.size()));
    all.push_back({own, deviations[all.size()] > most_usual_deviation_ ||
                            (ratio > 0 && std::max(ratio, 1 / ratio) > kUnusualExposure)});
  }
  // The first has the last word.
  for (size_t number = forecasts_.size(); number-- > 0;) {
    const Forecasts& dates = forecasts_[number];
    const std::vector<Distribution> later = dates.errors.For(cases);
    for (size_t row = 0; row < rows.count(); ++row) {
      if (rows.column(dates.feature)[row] > dates.end) all[row].distribution = later[row];
    }
  }
  for (const size_t row : predictions.far_rows) all[row].is_unusual = true;
  for (const size_t row : predictions.unanswered_rows) all[row].is_unusual = true;
  return all;
}

}  // namespace kgp
