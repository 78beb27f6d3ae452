#include "common/selection/metrics.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>

#include <Eigen/Core>

#include "common/data/schema.h"

namespace kgp {

Scores Score(std::span<const double> predicted, std::span<const double> actual,
             double training_deviation, std::span<const double> weights) {
  // Its range holds the square of any double.
  using Wide = long double;
  using Values = Eigen::Map<const Eigen::ArrayXd>;
  const Eigen::ArrayX<Wide> errors = Values(predicted.data(), std::ssize(predicted)).cast<Wide>() -
                                     Values(actual.data(), std::ssize(actual)).cast<Wide>();
  Eigen::ArrayX<Wide> shares = Eigen::ArrayX<Wide>::Ones(errors.size());
  std::ranges::copy(weights, shares.begin());
  const auto mean_of = [&shares](const Eigen::ArrayX<Wide>& values) {
    return (shares * values).sum() / shares.sum();
  };
  const Wide mse = mean_of(errors.square());
  const auto over_variance = [mse](Wide deviation) {
    return static_cast<double>(mse / (deviation * deviation));
  };

  Scores scores{.rows = actual.size(),
                .rmse = static_cast<double>(std::sqrt(mse)),
                .mae = static_cast<double>(mean_of(errors.abs())),
                .bias = static_cast<double>(mean_of(errors))};
  const double deviation = DescribeColumn("", actual, weights).deviation();
  if (deviation > 0) scores.r2 = 1 - over_variance(deviation);
  if (training_deviation > 0) scores.nmse = over_variance(training_deviation);
  return scores;
}

size_t Likeliest(std::span<const double> probabilities) {
  return std::ranges::max_element(probabilities) - probabilities.begin();
}

std::vector<double> BrierScores(const ClassOutcomes& outcomes) {
  std::vector<double> scores(outcomes.actual.size());
  for (size_t row = 0; row < scores.size(); ++row) {
    const auto actual = static_cast<size_t>(outcomes.actual[row]);
    if (actual >= outcomes.classes) scores[row] = 1;
    for (size_t each = 0; each < outcomes.classes; ++each)
      scores[row] += std::pow(outcomes.Of(row)[each] - (each == actual ? 1 : 0), 2);
  }
  return scores;
}

double LogLoss(double probability) { return -std::log(std::fmax(probability, 1e-15)); }

ClassScores ScoreClasses(const ClassOutcomes& outcomes) {
  struct Mean {
    double sum = 0;
    double weight = 0;

    void Add(double value, double own_weight) {
      sum += own_weight * value;
      weight += own_weight;
    }
    double value() const { return sum / weight; }
  };
  Mean accuracy;
  Mean log_loss;
  Mean brier;
  std::map<size_t, Mean> recalls;
  const std::vector<double> briers = BrierScores(outcomes);
  for (size_t row = 0; row < briers.size(); ++row) {
    const double weight = outcomes.weight(row);
    if (weight == 0) continue;
    const auto actual = static_cast<size_t>(outcomes.actual[row]);
    const double hit = outcomes.Predicted(row) == actual ? 1 : 0;
    accuracy.Add(hit, weight);
    recalls[actual].Add(hit, weight);
    brier.Add(briers[row], weight);
    if (actual < outcomes.classes) log_loss.Add(LogLoss(outcomes.Of(row)[actual]), weight);
  }
  Mean balanced;
  for (const auto& [actual, recall] : recalls) balanced.Add(recall.value(), 1);
  return {briers.size(), accuracy.value(), balanced.value(),
          log_loss.weight > 0 ? std::optional(log_loss.value()) : std::nullopt, brier.value()};
}

std::vector<double> ForEveryRow(std::span<const double> probabilities, size_t rows) {
  std::vector<double> all;
  for (size_t row = 0; row < rows; ++row)
    all.insert(all.end(), probabilities.begin(), probabilities.end());
  return all;
}

double SquaredError(const v1::Column& target, const Rows& rows, size_t row, double prediction) {
  const double error = ScaledError(target, prediction, rows.targets()[row]);
  return rows.weight(row) * std::min(error * error, 1e200);
}

double StandardError(const std::vector<double>& losses, const Rows& rows) {
  const double weight = rows.TotalWeight();
  const double mean = std::accumulate(losses.begin(), losses.end(), 0.0) / weight;
  std::map<size_t, double> offsets;
  for (size_t row = 0; row < losses.size(); ++row)
    offsets[rows.groups().empty() ? row : rows.groups()[row]] +=
        (losses[row] - (rows.weight(row) * mean)) / weight;
  if (offsets.size() < 2) return 0;
  double norm = 0;
  for (const auto& [group, offset] : offsets) norm = std::hypot(norm, offset);
  const auto count = static_cast<double>(offsets.size());
  return norm * std::sqrt(count / (count - 1));
}

// Of two equal models, each is a little better on about half of all samples. So a gain of under a
// half must also be two standard errors of the rows' paired differences.
bool ClearlyBeats(const std::vector<double>& losses, const std::vector<double>& incumbent_losses) {
  const auto sum = [](const std::vector<double>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0);
  };
  if (sum(losses) < sum(incumbent_losses) / 2) return true;
  std::vector<double> gains(losses.size());
  std::ranges::transform(incumbent_losses, losses, gains.begin(), std::minus());
  const v1::Column gain = DescribeColumn("", gains);
  return gain.mean() * std::sqrt(gains.size() - 1) > 2 * gain.deviation();
}

}  // namespace kgp
