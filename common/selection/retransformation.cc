#include "common/selection/retransformation.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "common/data/target_range.h"

namespace kgp {
namespace {

// A row's logarithms, less their training mean.
struct Logarithms {
  double weight;
  double predicted;
  double actual;
};

// For this power of the prediction.
struct PowerFit {
  double log_factor = 0;
  // Poisson's, up to a constant, and its dispersion.
  double loss = 0;
  double dispersion = 0;
};

PowerFit FitWithPower(const std::vector<Logarithms>& rows, double power) {
  // Its range holds the exponential of any difference between two doubles' logarithms.
  using Wide = long double;
  Wide actual = 0;
  Wide predicted = 0;
  for (const Logarithms& row : rows) {
    actual += row.weight * std::exp(Wide{row.actual});
    predicted += row.weight * std::exp(Wide{power * row.predicted});
  }
  PowerFit fit{static_cast<double>(std::log(actual / predicted))};
  for (const Logarithms& row : rows) {
    const double log_mean = fit.log_factor + (power * row.predicted);
    const Wide mean = std::exp(Wide{log_mean}) / actual;
    const Wide own = std::exp(Wide{row.actual}) / actual;
    fit.loss -= static_cast<double>(row.weight * own * log_mean);
    fit.dispersion += static_cast<double>(row.weight * (own - mean) * (own - mean) / mean) /
                      static_cast<double>(rows.size());
  }
  return fit;
}

}  // namespace

v1::Retransformation FitRetransformation(const v1::Column& target, const Rows& rows,
                                         std::span<const double> values) {
  constexpr int kSteps = 150;
  constexpr double kPowerStep = 0.01;
  constexpr double kPriorDeviation = 0.2;
  v1::Retransformation best;
  best.set_scale(1);
  if (target.deviation() == 0 || rows.count() == 0) return best;
  // One wild value must not set the factor for all.
  const auto [least, most] = std::ranges::minmax(rows.targets());
  std::vector<Logarithms> logarithms;
  for (size_t row = 0; row < rows.count(); ++row) {
    if (!std::isfinite(values[row])) continue;
    logarithms.push_back({rows.weight(row),
                          target.deviation() * std::clamp(values[row], least - 1, most + 1),
                          target.deviation() * rows.targets()[row]});
  }
  if (logarithms.empty()) return best;

  const double dispersion = std::max(FitWithPower(logarithms, 1).dispersion, 1e-30);
  double least_loss = HUGE_VAL;
  for (int step = 1; step <= kSteps; ++step) {
    const double power = step * kPowerStep;
    const PowerFit fit = FitWithPower(logarithms, power);
    const double loss = (fit.loss / dispersion) + (std::pow((power - 1) / kPriorDeviation, 2) / 2);
    if (loss < least_loss) {
      least_loss = loss;
      best.set_scale(power);
      best.set_offset(fit.log_factor / target.deviation());
    }
  }
  return best;
}

double PredictionFor(const v1::Column& target, const v1::Fit& fit, double value) {
  if (fit.has_retransformation())
    value = (fit.retransformation().scale() * value) + fit.retransformation().offset();
  return Confined(target, value);
}

}  // namespace kgp
