#include "common/estimators/svm/probit.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kgp {
namespace {

// The logarithm of the normal distribution function, and that logarithm's derivative.
std::pair<double, double> LogMassAndHazard(double margin) {
  // Past this, erfc underflows.
  constexpr double kFar = -30;
  const double log_density = -((margin * margin) + std::log(2 * std::numbers::pi)) / 2;
  const double log_mass = margin < kFar ? log_density - std::log(-margin - (1 / margin))
                                        : std::log(std::erfc(-margin / std::numbers::sqrt2) / 2);
  return {log_mass, std::exp(log_density - log_mass)};
}

}  // namespace

// A weight is a power of the likelihood, which has no closed form under a cavity. So the probit
// with the same value and slope at even odds stands in for it.
Probit ProbitOf(double sign, double weight) {
  constexpr int kNewtonSteps = 30;
  const double slope = sign / std::sqrt(kProbitVariance);
  if (weight == 1) return {slope, 0};
  weight = std::max(weight, 1e-9);
  const auto [even_log_mass, even_hazard] = LogMassAndHazard(0);
  double offset = -std::sqrt(2 * weight);
  for (int step = 0; step < kNewtonSteps; ++step) {
    const auto [log_mass, hazard] = LogMassAndHazard(offset);
    offset -= (log_mass - (weight * even_log_mass)) / hazard;
  }
  return {slope * weight * even_hazard / LogMassAndHazard(offset).second, offset};
}

Tilt TiltOf(Cavity cavity, Probit likelihood) {
  const double spread = std::sqrt(1 + (likelihood.slope * likelihood.slope * cavity.variance));
  const double margin = ((likelihood.slope * cavity.mean) + likelihood.offset) / spread;
  const auto [log_mass, hazard] = LogMassAndHazard(margin);
  const double slope = likelihood.slope / spread;
  return {log_mass, slope * hazard,
          slope * slope * std::clamp(hazard * (margin + hazard), 0.0, 1.0)};
}

Site SiteFor(Cavity cavity, Probit likelihood, double least_precision) {
  const Tilt tilt = TiltOf(cavity, likelihood);
  const double precision =
      std::max(tilt.curvature / (1 - (tilt.curvature * cavity.variance)), least_precision);
  return {precision, tilt.slope + (precision * (cavity.mean + (cavity.variance * tilt.slope)))};
}

double Divergence(Cavity cavity, Site before, Site after) {
  const auto precision = [&](Site site) { return (1 / cavity.variance) + site.precision; };
  const auto mean = [&](Site site) {
    return ((cavity.mean / cavity.variance) + site.shift) / precision(site);
  };
  const double move = mean(after) - mean(before);
  const double ratio = precision(after) / precision(before);
  return ((move * move * precision(after)) + ratio - 1 - std::log(ratio)) / 2;
}

double UsualVariance(std::span<const Site> sites, std::span<const Cavity> cavities) {
  double sum = 0;
  double total = 0;
  for (size_t row = 0; row < sites.size(); ++row) {
    sum += sites[row].precision * cavities[row].variance;
    total += sites[row].precision;
  }
  return sum / total;
}

double LogOddsPerMean(double variance) { return 1 / std::sqrt(1 + (variance / kProbitVariance)); }

void SiteUpdates::Apply(double gain, std::span<const Site> wanted, std::span<Site> sites) {
  if (gain > 0.7 * last_gain_) step_ = std::max(0.7 * step_, 0.3);
  last_gain_ = gain;
  for (size_t row = 0; row < sites.size(); ++row)
    sites[row] = {std::lerp(sites[row].precision, wanted[row].precision, step_),
                  std::lerp(sites[row].shift, wanted[row].shift, step_)};
}

}  // namespace kgp
