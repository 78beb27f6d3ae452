#include "server/methods/conjugate_gradients.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kgp {
namespace {

// Keeps a system that is solved exactly from dividing by zero.
constexpr double kLeastSize = 1e-200;

double Dot(const Numbers& left, const Numbers& right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

Numbers PlusMultiple(Numbers sums, double factor, const Numbers& terms) {
  for (size_t row = 0; row < sums.size(); ++row) sums[row] += factor * terms[row];
  return sums;
}

// Each iterate's weight in the mean is the reciprocal of its size, and the mean's size is the
// reciprocal of their sum.
double TotalWeight(const Numbers& sizes) {
  double total = 0;
  for (const double size : sizes) total += 1 / size;
  return total;
}

}  // namespace

double ConjugateGradients::residual() const {
  if (sizes_.empty()) return 1;
  return sizes_.back() == kLeastSize ? 0 : 1 / (sizes_.front() * TotalWeight(sizes_));
}

// By Woodbury's identity.
Async<Numbers> ConjugateGradients::Preconditioned(Numbers residuals) const {
  const LowRankPosterior posterior = co_await kernel_.Posterior(low_rank_, residuals);
  for (size_t row = 0; row < residuals.size(); ++row)
    residuals[row] = (residuals[row] - posterior.means[row]) / low_rank_.variances[row];
  co_return residuals;
}

Async<> ConjugateGradients::Step() {
  Numbers image = co_await kernel_.Times(direction_, low_rank_.digits);
  for (size_t row = 0; row < image.size(); ++row)
    image[row] += system_.noises[row] * direction_[row];
  const double length = sizes_.back() / std::max(Dot(direction_, image), kLeastSize);
  Numbers residuals = PlusMultiple(residuals_, -length, image);
  Numbers steepest = co_await Preconditioned(residuals);

  // Rounding may make a tiny size negative.
  const double size = std::max(std::abs(Dot(residuals, steepest)), kLeastSize);
  iterate_ = PlusMultiple(std::move(iterate_), length, direction_);
  direction_ = PlusMultiple(std::move(steepest), size / sizes_.back(), direction_);
  residuals_ = std::move(residuals);
  sizes_.push_back(size);
  const double weight = 1 / (size * TotalWeight(sizes_));
  for (size_t row = 0; row < mean_.size(); ++row)
    mean_[row] += weight * (iterate_[row] - mean_[row]);
  co_return {};
}

Async<Candidates> ConjugateGradients::Advance(double tolerance, size_t last_iteration) {
  if (sizes_.empty()) {
    direction_ = co_await Preconditioned(system_.targets);
    residuals_ = system_.targets;
    iterate_ = mean_ = Numbers(residuals_.size());
    sizes_.push_back(std::max(std::abs(Dot(residuals_, direction_)), kLeastSize));
  }
  while (residual() > tolerance && iterations() < last_iteration) co_await Step();
  Candidates state;
  for (const Numbers* numbers : {&iterate_, &mean_, &residuals_, &direction_, &sizes_})
    state.push_back({.predictions = *numbers});
  co_return state;
}

Async<> ConjugateGradients::Run(Executor& executor, std::string name, double tolerance,
                                size_t most_iterations) {
  // A stage is at least this many iterations, and a quarter of those so far, so that few are kept.
  constexpr size_t kLeastInStage = 4;
  while (residual() > tolerance && iterations() < most_iterations) {
    const size_t last =
        std::min(iterations() + std::max(kLeastInStage, iterations() / 4), most_iterations);
    Async advancing =
        executor.Stage(fmt::format("{}/{}", name, last), [&] { return Advance(tolerance, last); });
    Candidates state = co_await advancing;
    auto next = state.begin();
    for (Numbers* numbers : {&iterate_, &mean_, &residuals_, &direction_, &sizes_})
      *numbers = std::move((next++)->predictions);
  }
  co_return {};
}

}  // namespace kgp
