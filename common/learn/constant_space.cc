#include "common/learn/constant_space.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/program/constants.h"

namespace kgp {
namespace {

// A step of 1 then changes a factor about as much as it does a scale.
constexpr double kFactorUnit = 0.25;
constexpr double kLargestPosition = 16;

// A feature's weight is drawn toward its fellows' mean, and that mean toward zero.
constexpr double kFellowDeviation = 2.5;
// A class tells far less than a number does, so free weights would mostly fit noise.
constexpr double kFellowDeviationForClasses = 0.75;
constexpr double kShareDeviation = 2.5;
constexpr double kScaleDeviation = 5;
// Factors are drawn toward zero. Their variances sum to this, however many they are.
constexpr double kFactorsVariance = 8;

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

double TypicalFactor(size_t count) {
  return kFactorUnit * std::sqrt(kFactorsVariance / static_cast<double>(count));
}

ConstantSpace::ConstantSpace(const Program& program) : constants_(FlattenConstants(program)) {
  const std::vector<Slot> slots = SlotsOf(program);
  const double deviation = IsSvm(program) ? kFellowDeviationForClasses : kFellowDeviation;
  size_t place = 0;
  for (size_t node = 0; node < program.size(); ++node) {
    const Type domain = slots[node].type;
    const size_t first = axes_.size();
    for (const float value : ConstantsOf(program[node])) {
      if (domain != Type::kDegree && (value != 0 || program[node].op != Op::kPerFeature))
        axes_.push_back({place, domain, std::pow(deviation, -2)});
      ++place;
    }
    if (axes_.size() == first) continue;
    const Range& group = groups_.emplace_back(Range{first, axes_.size()});
    for (size_t axis = first; axis < group.end && domain == Type::kFactor; ++axis)
      axes_[axis].prior_precision = static_cast<double>(group.size()) / kFactorsVariance;
  }
}

std::vector<double> ConstantSpace::Start() const {
  std::vector<double> positions;
  positions.reserve(axes_.size());
  for (const Axis& axis : axes_)
    positions.push_back(PositionOf(constants_[axis.place], axis.domain));
  return positions;
}

std::vector<double> ConstantSpace::ConstantsAt(std::span<const double> positions) const {
  std::vector<double> constants = constants_;
  for (size_t axis = 0; axis < axes_.size(); ++axis)
    constants[axes_[axis].place] = ConstantAt(positions[axis], axes_[axis].domain);
  return constants;
}

double ConstantSpace::SlopeAt(size_t axis, double position) const {
  const Type domain = axes_[axis].domain;
  if (std::abs(position) > kLargestPosition) return 0;
  if (domain == Type::kFactor) return kFactorUnit;
  const double constant = ConstantAt(position, domain);
  return domain == Type::kShare ? constant * (1 - constant) : constant;
}

double ConstantSpace::AddPriors(std::span<const double> positions, std::span<double> slopes) const {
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
