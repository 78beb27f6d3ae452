#pragma once

#include <cmath>
#include <numbers>
#include <span>

#include "common/estimators/linear_fit.h"

namespace kgp {

// Expectation propagation for a probit likelihood, one row at a time.

// Log odds run over a wider range than an SVM's scores, and the logistic loss is the gentler.
inline constexpr double kCovariancePerCost = 5;
// Of the latent values' common level, which stands for an SVM's bias.
inline constexpr double kLevelVariance = 10;
// With this, latent values are near log odds.
inline constexpr double kProbitVariance = 8 / std::numbers::pi;

// The likelihood of a row whose latent value is f: the normal distribution function of
// slope * f + offset.
struct Probit {
  double slope = 0;
  double offset = 0;
};

// The sign is 1 for the pair's first class, and -1 for the other.
Probit ProbitOf(double sign, double weight);

// The log probability of a row's class under its cavity, its derivative by the cavity's mean, and
// the negative second one.
struct Tilt {
  double log_mass;
  double slope;
  double curvature;
};

Tilt TiltOf(Cavity cavity, Probit likelihood);

// The Gaussian that stands in for a row's likelihood.
struct Site {
  double precision = 0;
  // The precision times the mean.
  double shift = 0;
};

Site SiteFor(Cavity cavity, Probit likelihood, double least_precision);

// Of the row's marginal, as its site changes.
double Divergence(Cavity cavity, Site before, Site after);

// Of the cavities near the boundary.
double UsualVariance(std::span<const Site> sites, std::span<const Cavity> cavities);

// What turns a latent mean of this variance into log odds.
double LogOddsPerMean(double variance);

// Sites that move together overshoot, so their steps shorten once the rounds stop gaining less.
class SiteUpdates {
 public:
  // `gain` is the sum of the rows' divergences.
  void Apply(double gain, std::span<const Site> wanted, std::span<Site> sites);

 private:
  double step_ = 1;
  double last_gain_ = HUGE_VAL;
};

}  // namespace kgp
