#include "common/estimators/svm/pair_process.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "common/estimators/likelihood.h"

namespace kgp {
namespace {

// Over the prior's. Below this, rounding would hide a cavity's variance.
constexpr double kLeastPrecision = 1e-9;

std::vector<double> Product(std::vector<double> left, std::span<const double> right) {
  std::ranges::transform(left, right, left.begin(), std::multiplies());
  return left;
}

}  // namespace

PairProcess::PairProcess(const SymmetricMatrix& gram, double scale, const Rows& rows,
                         std::vector<uint32_t> own, uint32_t first_class)
    : own_(std::move(own)), scale_(scale), covariance_(size()), sites_(size()), roots_(size()) {
  for (size_t column = 0; column < size(); ++column) {
    likelihoods_.push_back(
        ProbitOf(rows.targets()[own_[column]] == first_class ? 1 : -1, rows.weight(own_[column])));
    for (size_t row = column; row < size(); ++row)
      covariance_.at(row, column) = (scale * gram.at(own_[row], own_[column])) + kLevelVariance;
  }
}

Site PairProcess::WantedSite(size_t row) const {
  return SiteFor(cavities_[row], likelihoods_[row], kLeastPrecision / covariance_.at(row, row));
}

bool PairProcess::UpdateCavities() {
  std::vector<double> shifts(size());
  for (size_t row = 0; row < size(); ++row) {
    roots_[row] = std::sqrt(sites_[row].precision);
    shifts[row] = sites_[row].shift / roots_[row];
  }
  inverse_ = {};
  SymmetricMatrix matrix(size());
  for (size_t column = 0; column < size(); ++column) {
    for (size_t row = column; row < size(); ++row)
      matrix.at(row, column) = roots_[row] * roots_[column] * covariance_.at(row, column);
    matrix.at(column, column) += 1;
  }
  std::optional<Cholesky> factor = Cholesky::Of(std::move(matrix));
  if (!factor) return false;
  log_determinant_ = factor->LogDeterminant();
  coefficients_ = Product(factor->Solve(shifts), roots_);
  means_ = covariance_.Times(coefficients_);
  inverse_ = std::move(*factor).Inverted();
  const std::vector<double> diagonal = inverse_.Diagonal();
  for (size_t row = 0; row < size(); ++row) {
    const double variance = std::clamp((1 - diagonal[row]) / diagonal[row] / sites_[row].precision,
                                       1e-12, std::max(covariance_.at(row, row), 1e-12));
    cavities_[row] = {means_[row] - (variance * coefficients_[row]), variance};
  }
  return true;
}

bool PairProcess::Settle(std::vector<Cavity> guesses, double tolerance) {
  constexpr size_t kMostRounds = 60;
  cavities_ = std::move(guesses);
  const bool is_cold = std::ranges::max(cavities_, {}, &Cavity::variance).variance == 0;
  for (size_t row = 0; row < size(); ++row) {
    if (is_cold) cavities_[row] = {0, covariance_.at(row, row)};
    // Among rows that are known, one that is not starts with no say.
    sites_[row] = cavities_[row].variance == 0 ? Site{kLeastPrecision / covariance_.at(row, row)}
                                               : WantedSite(row);
  }
  SiteUpdates updates;
  std::vector<Site> wanted(size());
  for (size_t round = 1; UpdateCavities(); ++round) {
    double gain = 0;
    for (size_t row = 0; row < size(); ++row) {
      wanted[row] = WantedSite(row);
      gain += Divergence(cavities_[row], sites_[row], wanted[row]);
    }
    if (gain < tolerance * static_cast<double>(size()) || round == kMostRounds)
      return std::isfinite(gain);
    updates.Apply(gain, wanted, sites_);
  }
  return false;
}

double PairProcess::Loss() const {
  double twice = log_determinant_;
  for (size_t row = 0; row < size(); ++row) {
    const auto [mean, variance] = cavities_[row];
    const auto [precision, shift] = sites_[row];
    const double growth = 1 + (precision * variance);
    twice += (((shift * ((2 * mean) + (shift * variance))) - (precision * mean * mean)) / growth) -
             std::log(growth) - (shift * means_[row]) -
             (2 * TiltOf(cavities_[row], likelihoods_[row]).log_mass);
  }
  return twice / 2;
}

void PairProcess::AddAdjoint(SymmetricMatrix& adjoint) {
  const SymmetricMatrix inverse = std::move(inverse_).Inverse();
  for (size_t column = 0; column < size(); ++column) {
    for (size_t row = column; row < size(); ++row)
      adjoint.at(own_[row], own_[column]) +=
          ((roots_[row] * roots_[column] * inverse.at(row, column)) -
           (coefficients_[row] * coefficients_[column])) /
          2;
  }
}

void PairProcess::AddProbe(Random& random, SymmetricMatrix& adjoint) const {
  const auto draw = [&] {
    return Product(inverse_.TransposedTimes(RandomSigns(size(), random)), roots_);
  };
  const std::vector<double> u = draw();
  const std::vector<double> v = draw();
  for (size_t column = 0; column < size(); ++column) {
    for (size_t row = column; row < size(); ++row)
      adjoint.at(own_[row], own_[column]) += ((u[row] * v[column]) + (v[row] * u[column])) / 2;
  }
}

v1::Machine PairProcess::AsMachine(double factor) const {
  v1::Machine machine;
  machine.mutable_rows()->Add(own_.begin(), own_.end());
  for (const double coefficient : coefficients_)
    machine.add_coefficients(factor * scale_ * coefficient);
  machine.set_bias(factor * kLevelVariance *
                   std::accumulate(coefficients_.begin(), coefficients_.end(), 0.0));
  return machine;
}

}  // namespace kgp
