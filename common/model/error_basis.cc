#include "common/model/error_basis.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numbers>
#include <utility>

#include "common/data/schema.h"

namespace kgp {
namespace {

constexpr size_t kRankSteps = 32;

// Those that go most with the prediction. A choice by the errors would flatter the models on them.
std::vector<uint32_t> ChosenFeatures(const ErrorCases& cases, double unit) {
  constexpr size_t kMostFeatures = 24;
  std::vector<uint32_t> features = IndicesIn({0, cases.rows.features()});
  if (features.size() <= kMostFeatures) return features;
  const auto count = std::ssize(cases.means);
  Eigen::VectorXd means = Eigen::Map<const Eigen::VectorXd>(cases.means.data(), count) / unit;
  means.array() -= means.mean();
  std::vector<double> strengths;
  for (const uint32_t feature : features) {
    Eigen::VectorXd values =
        Eigen::Map<const Eigen::VectorXf>(cases.rows.column(feature).data(), count).cast<double>();
    values.array() -= values.mean();
    strengths.push_back(std::fmax(std::abs(values.normalized().dot(means)), 0));
  }
  std::ranges::stable_sort(features, std::greater(),
                           [&strengths](uint32_t feature) { return strengths[feature]; });
  features.resize(kMostFeatures);
  return features;
}

// Zero if there is no such bound.
double LogOfRoom(double room) {
  return std::isfinite(room) ? std::log(std::max(room, 0.0) + ErrorBasis::kSoftening) : 0;
}

double UnitRank(const Rows& ranked, size_t feature, size_t row) {
  return std::clamp(ranked.ranks(feature)[row] / std::numbers::sqrt3, -1.0, 1.0);
}

}  // namespace

double ResolutionOf(const ErrorCases& cases) {
  double resolution = 0;
  for (size_t row = 0; row < cases.means.size(); ++row)
    resolution +=
        std::abs(cases.targets[row] - cases.means[row]) / static_cast<double>(cases.means.size());
  return resolution;
}

double UnitOfTarget(const v1::Column& target) {
  return target.deviation() > 0 ? OwnDeviation(target) : 1;
}

ErrorBasis::ErrorBasis(const v1::Schema& schema, std::vector<uint32_t> features)
    : unit_(UnitOfTarget(schema.target())),
      bounds_(BoundsOf(schema.target())),
      features_(std::move(features)) {
  for (const uint32_t feature : features_)
    has_codes_.push_back(CodeCount(schema.features(static_cast<int>(feature))) > 0);
}

absl::StatusOr<ErrorBasis> ErrorBasis::FromProto(const v1::Schema& schema,
                                                 const v1::ErrorBasis& message) {
  const Eigen::Index columns = kCore + (kPerFeature * message.features_size());
  const auto is_feature = [&](uint32_t own) { return std::cmp_less(own, schema.features_size()); };
  if (!std::ranges::all_of(message.features(), is_feature) ||
      message.ranks_size() != message.features_size() ||
      !std::ranges::all_of(
          std::array{&message.least(), &message.most(), &message.centres(), &message.factors()},
          [columns](const auto* own) { return own->size() == columns && IsModerate(*own); }))
    return BadInput("the basis does not match the features");
  KGP_RETURN_IF_ERROR(CheckKnots(message.mean_ranks()));
  ErrorBasis basis(schema, std::vector(message.features().begin(), message.features().end()));
  KGP_ASSIGN_OR_RETURN(basis.ranks_, Ranks::FromProto(message.ranks()));
  const v1::Knots& knots = message.mean_ranks();
  basis.mean_knots_.assign(knots.at().begin(), knots.at().end());
  basis.rank_knots_.assign(knots.values().begin(), knots.values().end());
  basis.least_ = VectorOf(message.least());
  basis.most_ = VectorOf(message.most());
  basis.centres_ = VectorOf(message.centres());
  basis.factors_ = VectorOf(message.factors());
  return basis;
}

v1::ErrorBasis ErrorBasis::ToProto() const {
  v1::ErrorBasis message;
  message.mutable_features()->Add(features_.begin(), features_.end());
  *message.mutable_ranks() = ranks_.ToProto();
  message.mutable_mean_ranks()->mutable_at()->Add(mean_knots_.begin(), mean_knots_.end());
  message.mutable_mean_ranks()->mutable_values()->Add(rank_knots_.begin(), rank_knots_.end());
  *message.mutable_least() = FieldOf(least_);
  *message.mutable_most() = FieldOf(most_);
  *message.mutable_centres() = FieldOf(centres_);
  *message.mutable_factors() = FieldOf(factors_);
  return message;
}

ErrorBasis::ErrorBasis(const v1::Schema& schema, const ErrorCases& cases)
    : ErrorBasis(schema, ChosenFeatures(cases, UnitOfTarget(schema.target()))) {
  ranks_ = Ranks(ChosenColumns(cases));

  std::vector<double> sorted = cases.means;
  std::ranges::sort(sorted);
  const double resolution = ResolutionOf(cases);
  mean_knots_ = {sorted.front()};
  rank_knots_ = {0};
  for (size_t step = 1; step <= kRankSteps; ++step) {
    const double mean = sorted[step * (sorted.size() - 1) / kRankSteps];
    if (mean == mean_knots_.back()) continue;
    const double rise = std::fmin(2.0 / kRankSteps, (mean - mean_knots_.back()) / resolution);
    mean_knots_.push_back(mean);
    rank_knots_.push_back(rank_knots_.back() + rise);
  }
  const double middle = rank_knots_.back() / 2;
  for (double& rank : rank_knots_) rank -= middle;

  const Eigen::MatrixXd design = Unscaled(cases);
  least_ = design.colwise().minCoeff();
  most_ = design.colwise().maxCoeff();
  centres_ = design.colwise().mean();
  const Eigen::RowVectorXd deviations =
      (design.rowwise() - centres_).cwiseAbs2().colwise().mean().cwiseSqrt();
  // A column that hardly varies is not magnified.
  factors_ = deviations.cwiseMax(0.3).cwiseInverse();
  // A smaller column has a stronger penalty, which favours smooth curves.
  for (Eigen::Index degree = 1; degree <= kRankDegree; ++degree)
    factors_[degree] /= std::sqrt(static_cast<double>(degree));
  for (Eigen::Index column = kCore; column < design.cols(); ++column) {
    if (!has_codes_[(column - kCore) / kPerFeature])
      factors_[column] /= static_cast<double>(1 + ((column - kCore) % kPerFeature));
  }
}

Rows ErrorBasis::ChosenColumns(const ErrorCases& cases) const {
  Rows chosen(cases.means.size(), features_.size());
  for (size_t place = 0; place < features_.size(); ++place)
    std::ranges::copy(cases.rows.column(features_[place]), chosen.column(place).begin());
  return chosen;
}

uint32_t ErrorBasis::FeatureOf(Eigen::Index column) const {
  return features_[(column - kCore) / kPerFeature];
}

double ErrorBasis::RankOf(double mean) const {
  const size_t next = std::ranges::upper_bound(mean_knots_, mean) - mean_knots_.begin();
  if (next == 0 || next == mean_knots_.size()) return rank_knots_[next == 0 ? 0 : next - 1];
  const double along = (mean - mean_knots_[next - 1]) / (mean_knots_[next] - mean_knots_[next - 1]);
  return std::lerp(rank_knots_[next - 1], rank_knots_[next], std::fmax(along, 0));
}

Eigen::MatrixXd ErrorBasis::Unscaled(const ErrorCases& cases) const {
  const Rows ranked = ranks_.Apply(ChosenColumns(cases));
  Eigen::MatrixXd design(ranked.count(), kCore + (kPerFeature * std::ssize(features_)));
  for (size_t row = 0; row < ranked.count(); ++row) {
    auto own = design.row(static_cast<Eigen::Index>(row));
    Eigen::Index column = 0;
    for (unsigned degree = 0; degree <= kRankDegree; ++degree)
      own[column++] = std::legendre(degree, RankOf(cases.means[row]));
    const double exposure = cases.exposure(row);
    own[column++] = LogOfRoom((cases.means[row] - (exposure * bounds_.lower)) / unit_);
    own[column++] = LogOfRoom(((exposure * bounds_.upper) - cases.means[row]) / unit_);
    own[column++] = std::log(exposure);
    own[column++] = std::log(cases.deviations[row]);
    for (size_t place = 0; place < features_.size(); ++place) {
      // A label's effect holds its rows' own targets, so the commonest labels stand alone.
      for (unsigned term = 0; term < kPerFeature; ++term)
        own[column++] =
            has_codes_[place]
                ? static_cast<double>(ranked.column(place)[row] == static_cast<float>(term))
                : std::legendre(term + 1, UnitRank(ranked, place, row));
    }
  }
  return design;
}

Eigen::MatrixXd ErrorBasis::Design(const ErrorCases& cases) const {
  Eigen::MatrixXd design = Unscaled(cases);
  for (auto row : design.rowwise())
    row = (row.cwiseMax(least_).cwiseMin(most_) - centres_).cwiseProduct(factors_);
  design.col(0).setOnes();
  return design;
}

}  // namespace kgp
