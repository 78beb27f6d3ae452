#include "common/learn/scores.h"

#include <algorithm>
#include <cmath>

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

}  // namespace kgp
