#include "common/learn/scores.h"

#include <algorithm>
#include <cmath>
#include <functional>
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

// Of two equal models, each is a little better on about half of all samples. So a gain of under a
// half must also be two standard errors of the rows' paired differences.
bool ClearlyBeats(const std::vector<double>& losses, const std::vector<double>& rival_losses) {
  const auto sum = [](const std::vector<double>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0);
  };
  if (sum(losses) < sum(rival_losses) / 2) return true;
  std::vector<double> gains(losses.size());
  std::ranges::transform(rival_losses, losses, gains.begin(), std::minus());
  const v1::Column gain = DescribeColumn("", gains);
  return gain.mean() * std::sqrt(gains.size() - 1) > 2 * gain.deviation();
}

}  // namespace kgp
