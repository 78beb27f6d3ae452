#include "common/learn/tuning.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include <lbfgs.h>

#include "common/learn/likelihood.h"
#include "common/learn/local_predictors.h"
#include "common/program/constants.h"

namespace kgp {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr int kDigits = 4;
// Tuning ends once this many steps have gained less than this in log likelihood.
constexpr size_t kPatience = 5;
constexpr double kLeastGain = 0.1;
// Tuning moves a scale's logarithm and a share's logit, so no step can leave a domain. It moves a
// factor in units of this, where a step of 1 changes about as much.
constexpr double kFactorUnit = 0.25;
constexpr double kLargestPosition = 16;
// Weak Gaussian priors on those. A feature's weight is drawn toward its fellows' mean.
constexpr double kFellowDeviation = 2.5;
constexpr double kShareDeviation = 2.5;
constexpr double kScaleDeviation = 5;
constexpr double kFactorDeviation = 1;

// The constants of one node.
struct Group {
  Range places;
  Type domain;
};

std::vector<Group> GroupsOf(const Program& program) {
  const std::vector<Slot> slots = SlotsOf(program);
  std::vector<Group> groups;
  size_t next = 0;
  for (size_t node = 0; node < program.size(); ++node) {
    const size_t count = ConstantsOf(program[node]).size();
    if (count > 0) groups.push_back({{next, next + count}, slots[node].type});
    next += count;
  }
  return groups;
}

double PositionOf(double constant, Type domain) {
  const double position =
      domain == Type::kFactor
          ? constant / kFactorUnit
          : std::log(domain == Type::kShare ? constant / (1 - constant) : constant);
  return std::clamp(position, -kLargestPosition, kLargestPosition);
}

double ConstantAt(double position, Type domain) {
  position = std::clamp(position, -kLargestPosition, kLargestPosition);
  if (domain == Type::kFactor) return kFactorUnit * position;
  const double scale = std::exp(position);
  return domain == Type::kShare ? scale / (1 + scale) : scale;
}

// The constant's derivative by its position.
double SlopeAt(double position, Type domain) {
  if (std::abs(position) > kLargestPosition) return 0;
  if (domain == Type::kFactor) return kFactorUnit;
  const double constant = ConstantAt(position, domain);
  return domain == Type::kShare ? constant * (1 - constant) : constant;
}

// Adds the priors' slopes, and returns their penalty. A factor is drawn toward zero.
double AddPriors(const Group& group, std::span<const double> positions, std::span<double> slopes) {
  const bool is_factor = group.domain == Type::kFactor;
  const auto count = static_cast<double>(positions.size());
  const double mean =
      is_factor ? 0 : std::accumulate(positions.begin(), positions.end(), 0.0) / count;
  const double mean_precision =
      std::pow(group.domain == Type::kShare ? kShareDeviation : kScaleDeviation, -2);
  const double fellow_precision = std::pow(is_factor ? kFactorDeviation : kFellowDeviation, -2);
  double penalty = mean_precision * mean * mean / 2;
  for (size_t index = 0; index < positions.size(); ++index) {
    const double offset = positions[index] - mean;
    penalty += fellow_precision * offset * offset / 2;
    slopes[index] += (fellow_precision * offset) + (mean_precision * mean / count);
  }
  return penalty;
}

// The loss as a function of the positions. It remembers the best that it was asked for, so that it
// does not matter why the optimiser stops.
class Objective {
 public:
  Objective(const Program& program, std::span<const Rows> samples, size_t budget)
      : program_(program), groups_(GroupsOf(program)), samples_(samples), budget_(budget) {}

  std::vector<double> Start() const {
    std::vector<double> positions = FlattenConstants(program_);
    for (const Group& group : groups_) {
      for (double& value : Part(std::span(positions), group))
        value = PositionOf(value, group.domain);
    }
    return positions;
  }

  double Evaluate(std::span<const double> positions, std::span<double> slopes) {
    ++evaluations_;
    std::vector<double> constants(positions.begin(), positions.end());
    for (const Group& group : groups_) {
      for (double& value : Part(std::span(constants), group))
        value = ConstantAt(value, group.domain);
    }
    std::ranges::fill(slopes, 0);
    auto [loss, nmse] = AddLikelihoods(constants, slopes);
    for (const Group& group : groups_) {
      for (size_t place = group.places.begin; place < group.places.end; ++place) {
        slopes[place] *= SlopeAt(positions[place], group.domain);
      }
      loss += AddPriors(group, Part(positions, group), Part(slopes, group));
    }
    if (loss < best_loss_) {
      best_loss_ = loss;
      best_nmse_ = nmse;
      best_constants_ = constants;
    }
    return loss;
  }

  // Called after each step. libLBFGS's own test of progress is relative, and a loss may be near
  // zero.
  bool ShouldStop() {
    history_.push_back(best_loss_);
    const bool has_stalled = history_.size() > kPatience &&
                             history_[history_.size() - 1 - kPatience] - best_loss_ < kLeastGain;
    return has_stalled || evaluations_ >= budget_;
  }

  Tuned Best() const {
    if (std::isinf(best_loss_)) return {program_, kInfinity, kInfinity};
    return {WithConstants(program_, best_constants_, kDigits), best_loss_, best_nmse_};
  }

 private:
  template <typename Number>
  static std::span<Number> Part(std::span<Number> all, const Group& group) {
    return all.subspan(group.places.begin, group.places.size());
  }

  // Returns the loss and the NMSE. An infinite loss makes the line search step back.
  std::pair<double, double> AddLikelihoods(std::span<const double> constants,
                                           std::span<double> slopes) const {
    double loss = 0;
    double error = 0;
    double weight = 0;
    for (const Rows& sample : samples_) {
      const std::optional<Likelihood> likelihood =
          IsRidge(program_) ? MarginalLikelihood(program_, constants, sample)
                            : LeftOutLikelihood(program_, constants, sample);
      if (!likelihood) return {kInfinity, kInfinity};
      loss += likelihood->loss;
      error += likelihood->left_out_error;
      weight += sample.TotalWeight();
      std::ranges::transform(slopes, likelihood->gradient, slopes.begin(), std::plus());
    }
    return {loss, error / weight};
  }

  const Program& program_;
  std::vector<Group> groups_;
  std::span<const Rows> samples_;
  size_t budget_;
  size_t evaluations_ = 0;
  double best_loss_ = kInfinity;
  double best_nmse_ = kInfinity;
  std::vector<double> best_constants_;
  std::vector<double> history_;
};

double EvaluateCallback(void* objective, const double* positions, double* slopes, int count,
                        double /*step*/) {
  const auto size = static_cast<size_t>(count);
  return static_cast<Objective*>(objective)->Evaluate({positions, size}, {slopes, size});
}

int ProgressCallback(void* objective, const double*, const double*, double, double, double, double,
                     int, int, int) {
  return static_cast<Objective*>(objective)->ShouldStop() ? 1 : 0;
}

}  // namespace

Tuned TuneConstants(const Program& program, std::span<const Rows> samples, size_t evaluations) {
  Objective objective(program, samples, evaluations);
  const std::vector<double> start = objective.Start();
  if (start.empty()) {
    objective.Evaluate({}, {});
    return objective.Best();
  }
  const auto count = static_cast<int>(start.size());
  const std::unique_ptr<double, decltype(&lbfgs_free)> positions(lbfgs_malloc(count), lbfgs_free);
  std::ranges::copy(start, positions.get());

  lbfgs_parameter_t options;
  lbfgs_parameter_init(&options);
  options.m = 20;
  options.linesearch = LBFGS_LINESEARCH_BACKTRACKING_WOLFE;
  options.max_linesearch = 10;
  double loss = 0;
  lbfgs(count, positions.get(), &loss, EvaluateCallback, ProgressCallback, &objective, &options);
  return objective.Best();
}

}  // namespace kgp
