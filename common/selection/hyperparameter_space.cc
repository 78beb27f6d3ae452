#include "common/selection/hyperparameter_space.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/expr/hyperparameters.h"

namespace kgp {
namespace {

constexpr double kLargestPosition = 16;

// An ARD weight is drawn toward the mean of its form's, and that mean toward zero.
constexpr double kShareDeviation = 2.5;
constexpr double kScaleDeviation = 5;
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

}  // namespace

HyperparameterSpace::HyperparameterSpace(const Program& program, const Likelihood& likelihood)
    : hyperparameters_(HyperparametersOf(program)) {
  for (const Parameter& parameter : ParametersOf(program)) {
    if (parameter.domain == Type::kDegree || parameter.first == likelihood.fixed_place) continue;
    const size_t first = axes_.size();
    for (size_t place = parameter.first; place < parameter.first + parameter.count; ++place) {
      if (hyperparameters_[place] != 0 || parameter.shape == ParameterShape::kScalar)
        axes_.push_back({place, parameter.domain, std::pow(likelihood.ard_deviation, -2)});
    }
    if (axes_.size() == first) continue;
    const Range& group = groups_.emplace_back(Range{first, axes_.size()});
    for (size_t axis = first; axis < group.end && parameter.domain == Type::kFactor; ++axis)
      axes_[axis].prior_precision = static_cast<double>(group.size()) / kFactorsVariance;
  }
}

std::vector<double> HyperparameterSpace::Start() const {
  std::vector<double> positions;
  positions.reserve(axes_.size());
  for (const Axis& axis : axes_)
    positions.push_back(PositionOf(hyperparameters_[axis.place], axis.domain));
  return positions;
}

std::vector<double> HyperparameterSpace::HyperparametersAt(
    std::span<const double> positions) const {
  std::vector<double> hyperparameters = hyperparameters_;
  for (size_t axis = 0; axis < axes_.size(); ++axis)
    hyperparameters[axes_[axis].place] = ConstantAt(positions[axis], axes_[axis].domain);
  return hyperparameters;
}

double HyperparameterSpace::SlopeAt(size_t axis, double position) const {
  const Type domain = axes_[axis].domain;
  if (std::abs(position) > kLargestPosition) return 0;
  if (domain == Type::kFactor) return kFactorUnit;
  const double constant = ConstantAt(position, domain);
  return domain == Type::kShare ? constant * (1 - constant) : constant;
}

double HyperparameterSpace::AddPriors(std::span<const double> positions,
                                      std::span<double> slopes) const {
  double penalty = 0;
  for (const Range& group : groups_) {
    const Type domain = axes_[group.begin].domain;
    const std::span<const double> own = positions.subspan(group.begin, group.size());
    const auto count = static_cast<double>(own.size());
    const double mean =
        domain == Type::kFactor ? 0 : std::accumulate(own.begin(), own.end(), 0.0) / count;
    const double mean_precision =
        std::pow(domain == Type::kShare ? kShareDeviation : kScaleDeviation, -2);
    penalty += mean_precision * mean * mean / 2;
    for (size_t axis = group.begin; axis < group.end; ++axis) {
      const double offset = positions[axis] - mean;
      penalty += axes_[axis].prior_precision * offset * offset / 2;
      slopes[axis] += (axes_[axis].prior_precision * offset) + (mean_precision * mean / count);
    }
  }
  return penalty;
}

}  // namespace kgp
