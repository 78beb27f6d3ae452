#include "common/estimators/nystrom.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "common/base/cancellation.h"
#include "common/expr/hyperparameters.h"
#include "common/kernel/gram.h"

namespace kgp {
namespace {

// Bounds the memory that a block's kernel with the landmarks takes.
constexpr size_t kRowsAtOnce = 512;

double SquaredLength(std::span<const double> vector) {
  return std::transform_reduce(vector.begin(), vector.end(), vector.begin(), 0.0);
}

}  // namespace

Nystrom::Nystrom(const Program& program, double level, double jitter, const Rows& landmarks)
    : program_(program),
      hyperparameters_(HyperparametersOf(program)),
      level_(level),
      jitter_(jitter),
      landmarks_(landmarks) {}

// A landmark stands for the function's value, and so has no noise.
SymmetricMatrix Nystrom::LandmarkMatrix() const {
  SymmetricMatrix matrix = Gram(program_, hyperparameters_, landmarks_);
  const std::vector<double> diagonal = GramDiagonal(program_, hyperparameters_, landmarks_);
  for (size_t column = 0; column < matrix.size(); ++column) {
    matrix.at(column, column) =
        diagonal[column] + jitter_ + (kJitter * (diagonal[column] + level_));
    for (size_t row = column; row < matrix.size(); ++row) matrix.at(row, column) += level_;
  }
  return matrix;
}

std::vector<double> Nystrom::KernelWith(const Rows& rows) const {
  std::vector<double> columns(rows.count() * landmarks_.count());
  ForEachGramRow(program_, hyperparameters_, rows, landmarks_,
                 [&](size_t row, std::span<double> kernel) {
                   std::ranges::transform(kernel, &columns[row * kernel.size()],
                                          [this](double value) { return value + level_; });
                 });
  return columns;
}

std::vector<double> Nystrom::Sums(const Rows& queries, const Rows& references,
                                  std::span<const double> coefficients) const {
  std::vector<double> sums = MultiplyGram(program_, queries, references, {}, coefficients).left;
  const double shift = level_ * std::accumulate(coefficients.begin(), coefficients.end(), 0.0);
  for (double& sum : sums) sum += shift;
  return sums;
}

std::optional<Nystrom::Projection> Nystrom::Project(const Rows& block,
                                                    std::span<const double> noises) const {
  const std::optional<Cholesky> own = Cholesky::Of(LandmarkMatrix());
  if (!own) return std::nullopt;
  const size_t count = landmarks_.count();
  const std::vector<double> signal = GramDiagonal(program_, hyperparameters_, block);
  const std::vector<double> whole = GramDiagonalWithNoise(program_, hyperparameters_, block);
  Projection projection{.largest = std::ranges::max(signal)};
  SymmetricMatrix sum = SymmetricMatrix::Zeros(count);
  for (const Range& some : Blocks({0, block.count()}, kRowsAtOnce)) {
    if (IsCancelled()) return std::nullopt;
    std::vector<double> columns = KernelWith(Slice(block, some));
    own->Whiten(columns);
    for (size_t row = some.begin; row < some.end; ++row) {
      const std::span<double> column =
          std::span(columns).subspan((row - some.begin) * count, count);
      const double residual = std::max(signal[row] + level_ - SquaredLength(column), 0.0);
      const double noise =
          noises[row] + std::max(whole[row] - signal[row], 0.0) + (kJitter * whole[row]);
      const double scale = 1 / std::sqrt(residual + noise);
      for (double& entry : column) entry *= scale;
      projection.residuals.push_back(residual);
      projection.noises.push_back(noise);
    }
    sum.AddOuterProducts(columns);
  }
  projection.triangle = sum.Packed();
  return projection;
}

std::optional<std::vector<double>> Nystrom::Factorise(std::span<const double> triangle) const {
  SymmetricMatrix whitened = SymmetricMatrix::Unpacked(triangle, landmarks_.count());
  for (size_t place = 0; place < whitened.size(); ++place) whitened.at(place, place) += 1;
  std::optional<Cholesky> inner = Cholesky::Of(std::move(whitened));
  const std::optional<Cholesky> own = Cholesky::Of(LandmarkMatrix());
  if (!inner || !own) return std::nullopt;
  return own->Times(*std::move(inner)).Packed();
}

std::optional<std::vector<uint32_t>> Nystrom::Partners() const {
  std::optional<Cholesky> own = Cholesky::Of(LandmarkMatrix());
  if (!own) return std::nullopt;
  const SymmetricMatrix precision = std::move(*own).Inverse();
  std::vector<uint32_t> partners = IndicesIn({0, precision.size()});
  std::vector<double> largest(precision.size());
  for (uint32_t column = 0; column < precision.size(); ++column) {
    for (uint32_t row = column + 1; row < precision.size(); ++row) {
      const double correlation = -precision.at(row, column) /
                                 std::sqrt(precision.at(row, row) * precision.at(column, column));
      for (const auto& [one, other] : {std::pair(row, column), std::pair(column, row)}) {
        if (correlation > largest[one])
          std::tie(largest[one], partners[one]) = std::pair(correlation, other);
      }
    }
  }
  return partners;
}

Nystrom::Expansion Nystrom::Expand(const Rows& block, std::span<const double> factor,
                                   std::span<const double> projection, bool with_variances) const {
  const size_t count = landmarks_.count();
  const Cholesky cholesky = Cholesky::FromFactor(SymmetricMatrix::Unpacked(factor, count));
  Expansion expansion{cholesky.Solve(projection)};
  expansion.means = Sums(block, landmarks_, expansion.coefficients);
  for (const Range& some : Blocks({0, with_variances ? block.count() : 0}, kRowsAtOnce)) {
    if (IsCancelled()) break;
    std::vector<double> columns = KernelWith(Slice(block, some));
    cholesky.Whiten(columns);
    for (size_t row = 0; row < some.size(); ++row)
      expansion.variances.push_back(SquaredLength(std::span(columns).subspan(row * count, count)));
  }
  return expansion;
}

// That is the exact fit to the rows and, with no noise, to the approximation's means at the
// landmarks.
std::optional<Nystrom::PartitionSolution> Nystrom::SolvePartition(
    const Rows& rows, std::span<const double> landmark_coefficients,
    std::span<const double> targets, std::span<const double> noises) const {
  const size_t count = landmarks_.count();
  const Rows own = Slice(rows, {0, targets.size()});
  SymmetricMatrix joint(count + own.count());
  const auto put = [&joint](const SymmetricMatrix& part, size_t first, double shift) {
    for (size_t column = 0; column < part.size(); ++column) {
      for (size_t row = column; row < part.size(); ++row)
        joint.at(first + row, first + column) = part.at(row, column) + shift;
    }
  };
  put(Gram(program_, hyperparameters_, own), count, level_);
  for (size_t row = 0; row < own.count(); ++row) {
    double& entry = joint.at(count + row, count + row);
    entry += noises[row] + (kJitter * entry);
  }
  const SymmetricMatrix of_landmarks = LandmarkMatrix();
  put(of_landmarks, 0, 0);
  ForEachGramRow(program_, hyperparameters_, landmarks_, own,
                 [&](size_t landmark, std::span<double> kernel) {
                   std::ranges::transform(kernel, &joint.at(count, landmark),
                                          [this](double value) { return value + level_; });
                 });
  const std::optional<Cholesky> cholesky = Cholesky::Of(std::move(joint));
  if (!cholesky) return std::nullopt;

  std::vector<double> known = of_landmarks.Times(landmark_coefficients);
  known.insert(known.end(), targets.begin(), targets.end());
  PartitionSolution solution{cholesky->Solve(known)};
  if (own.count() == rows.count()) return solution;
  const Rows queries = Slice(rows, {own.count(), rows.count()});
  const std::span<const double> coefficients = solution.coefficients;
  solution.sums = Sums(queries, landmarks_, coefficients.first(count));
  std::ranges::transform(solution.sums, Sums(queries, own, coefficients.subspan(count)),
                         solution.sums.begin(), std::plus());
  return solution;
}

}  // namespace kgp
