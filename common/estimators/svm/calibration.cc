#include "common/estimators/svm/calibration.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "common/data/classes.h"
#include "common/estimators/svm/logistic.h"
#include "common/estimators/svm/one_vs_one.h"

namespace kgp {
namespace {

// Odds past this are certainty, to a double.
// The high ones suit a binary SVM that calls nearly every row the commoner class, with scores
// near 1.
constexpr std::array kPowers = {1.0, 0.5, 0.7, 1.5, 2.0, 3.0, 5.0, 8.0};

struct Verdict {
  // The score's size.
  double strength;
  bool is_right;
  double weight;
};

struct Curve {
  double log_slope = 0;
  double power = 1;
  double loss = HUGE_VAL;
};

double Squared(double value) { return value * value; }

// The likeliest slope under a Gaussian prior on its logarithm.
Curve FitCurve(std::vector<Verdict> verdicts, double power, double centre, double deviation) {
  constexpr double kReach = 12;
  constexpr int kHalvings = 16;
  for (Verdict& verdict : verdicts)
    verdict.strength =
        std::min(std::pow(verdict.strength, power), 1e12) * (verdict.is_right ? 1 : -1);
  Curve curve{centre, power};
  for (int halving = 1; halving <= kHalvings; ++halving) {
    const double slope = std::exp(curve.log_slope);
    double derivative = (curve.log_slope - centre) / Squared(deviation);
    for (const auto& [margin, is_right, weight] : verdicts) {
      // One wild score must not flatten the curve for all the others.
      if (std::abs(slope * margin) < kMostLogOdds)
        derivative -= weight * slope * margin * Logistic(-slope * margin);
    }
    curve.log_slope -= std::copysign(std::ldexp(kReach, -halving), derivative);
  }
  curve.loss = Squared((curve.log_slope - centre) / deviation) / 2;
  for (const auto& [margin, is_right, weight] : verdicts)
    curve.loss += weight * SoftPlus(std::min(-std::exp(curve.log_slope) * margin, kMostLogOdds));
  return curve;
}

v1::Calibration::Side FitSide(const std::vector<Verdict>& verdicts, double common_log_slope,
                              const CalibrationPrior& prior) {
  Curve best;
  for (const double power : kPowers) {
    Curve curve = FitCurve(verdicts, power, common_log_slope, prior.side_deviation);
    curve.loss += Squared(std::log(power) / prior.power_deviation) / 2;
    if (curve.loss < best.loss) best = curve;
  }
  v1::Calibration::Side side;
  side.set_slope(std::exp(best.log_slope));
  side.set_power(best.power);
  return side;
}

// Of the first class against the second.
double LogOdds(double score, const v1::Calibration& calibration) {
  const v1::Calibration::Side& side = score > 0 ? calibration.first() : calibration.second();
  const double size = (side.slope() * std::pow(std::abs(score), side.power())) +
                      (kLeastOddsSlope * std::abs(score));
  return std::clamp(std::copysign(size, score) + calibration.prior(), -kMostLogOdds, kMostLogOdds);
}

}  // namespace

Calibrations Calibrate(std::span<const double> scores, const Rows& rows, size_t classes,
                       bool is_balanced, const CalibrationPrior& prior) {
  const std::vector<ClassPair> pairs = PairsOf(classes);
  std::vector<std::vector<uint32_t>> members = RowsByClass(rows.targets());
  members.resize(classes);
  const double mean_weight = rows.TotalWeight() / static_cast<double>(rows.count());
  // By pair: the first class's side, and the second's.
  std::vector<std::array<std::vector<Verdict>, 2>> sides(pairs.size());
  std::vector<Verdict> all;
  const std::vector<double> shares = ClassPriors(rows, classes);
  Calibrations calibrations;
  for (size_t pair = 0; pair < pairs.size(); ++pair) {
    const double first = shares[pairs[pair].first];
    const double second = shares[pairs[pair].second];
    const bool has_prior = is_balanced && first > 0 && second > 0;
    calibrations.Add()->set_prior(has_prior ? std::log(first / second) : 0);
    for (const uint32_t own : {pairs[pair].first, pairs[pair].second}) {
      // No row counts more than twice, since a rare class gives little evidence.
      const double factor = has_prior ? 2 * (1 - (shares[own] / (first + second))) : 1;
      for (const uint32_t row : members[own]) {
        const double score = scores[(row * pairs.size()) + pair];
        all.push_back({std::abs(score), (score > 0) == (own == pairs[pair].first),
                       factor * rows.weight(row) / mean_weight});
        sides[pair][score > 0 ? 0 : 1].push_back(all.back());
      }
    }
  }
  const double common =
      FitCurve(std::move(all), 1, prior.log_slope, prior.common_deviation).log_slope;
  for (int pair = 0; pair < calibrations.size(); ++pair) {
    *calibrations[pair].mutable_first() = FitSide(sides[pair].front(), common, prior);
    *calibrations[pair].mutable_second() = FitSide(sides[pair].back(), common, prior);
  }
  return calibrations;
}

Calibrations MeanCalibrations(std::span<const Calibrations> all) {
  Calibrations means = all.front();
  for (size_t count = 2; count <= all.size(); ++count) {
    const double step = 1 / static_cast<double>(count);
    const auto move = [step](const v1::Calibration::Side& own, v1::Calibration::Side& mean) {
      mean.set_slope(mean.slope() * std::pow(own.slope() / mean.slope(), step));
      mean.set_power(mean.power() * std::pow(own.power() / mean.power(), step));
    };
    for (int pair = 0; pair < means.size(); ++pair) {
      const v1::Calibration& own = all[count - 1][pair];
      move(own.first(), *means[pair].mutable_first());
      move(own.second(), *means[pair].mutable_second());
      means[pair].set_prior(std::lerp(means[pair].prior(), own.prior(), step));
    }
  }
  return means;
}

double BorderOf(const v1::Calibration& calibration) {
  const v1::Calibration::Side& side =
      calibration.prior() < 0 ? calibration.first() : calibration.second();
  return -std::copysign(std::pow(std::abs(calibration.prior()) / side.slope(), 1 / side.power()),
                        calibration.prior());
}

// After Price, Knerr, Personnaz and Dreyfus, "Pairwise Neural Network Classifiers with
// Probabilistic Outputs": a class's probability is 1 / (1 + the sum of the odds against it).
void AppendProbabilities(std::span<const double> scores, const Calibrations& calibrations,
                         size_t classes, std::vector<double>& probabilities) {
  std::vector<double> own(classes, 1);
  int pair = 0;
  for (const auto [first, second] : PairsOf(classes)) {
    const double odds = std::exp(LogOdds(scores[pair], calibrations[pair]));
    own[first] += 1 / odds;
    own[second] += odds;
    ++pair;
  }
  for (double& value : own) value = 1 / value;
  const double total = std::accumulate(own.begin(), own.end(), 0.0);
  for (const double value : own) probabilities.push_back(value / total);
}

absl::Status CheckPairCalibrations(const Calibrations& calibrations, size_t classes) {
  const auto is_sound = [](const v1::Calibration::Side& side) {
    return std::isfinite(side.slope()) && side.slope() > 0 && std::isfinite(side.power()) &&
           side.power() > 0;
  };
  const auto is_finite = [](double value) { return std::isfinite(value); };
  if (std::cmp_equal(calibrations.size(), PairsOf(classes).size()) &&
      std::ranges::all_of(calibrations, is_finite, &v1::Calibration::prior) &&
      std::ranges::all_of(calibrations, is_sound, &v1::Calibration::first) &&
      std::ranges::all_of(calibrations, is_sound, &v1::Calibration::second)) {
    return absl::OkStatus();
  }
  return BadInput("there is not a sound calibration for each pair of classes");
}

}  // namespace kgp
