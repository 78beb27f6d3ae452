#include "common/estimators/ridge/smoother_weights.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/data/limits.h"
#include "common/estimators/ridge/solver.h"
#include "common/expr/hyperparameters.h"

namespace kgp {
namespace {

constexpr size_t kNearestRows = 1000;

// By the kernel's own distance, in rising order of their numbers.
std::vector<uint32_t> NearestRows(std::span<const double> kernel,
                                  std::span<const double> diagonal) {
  std::vector<uint32_t> rows = IndicesIn({0, kernel.size()});
  std::ranges::nth_element(rows, rows.begin() + kNearestRows, {}, [&](uint32_t row) {
    return std::pair(std::fmin(diagonal[row] - (2 * kernel[row]), HUGE_VAL), row);
  });
  rows.resize(kNearestRows);
  std::ranges::sort(rows);
  return rows;
}

std::vector<double> WeightsThatGive(double mean, std::vector<double> weights,
                                    std::span<const double> targets) {
  const double squares = std::inner_product(targets.begin(), targets.end(), targets.begin(), 1e-30);
  const double rest =
      mean - std::inner_product(weights.begin(), weights.end(), targets.begin(), 0.0);
  for (size_t row = 0; row < weights.size(); ++row) weights[row] += rest * targets[row] / squares;
  return weights;
}

}  // namespace

absl::Status AttributeBySmoother(const Program& program, const Rows& queries,
                                 const Rows& references, std::span<const double> means,
                                 const AttributionSink& sink) {
  const std::vector<double> hyperparameters = HyperparametersOf(program);
  const bool is_whole = references.count() <= kMaxExactRows;
  std::optional<Cholesky> cholesky;
  if (is_whole) cholesky = Cholesky::Of(NoisyGram(program, hyperparameters, references));
  const std::vector<double> diagonal = GramDiagonal(program, hyperparameters, references);
  bool has_failed = false;

  const auto on_all = [&](size_t query, std::span<double> kernel) {
    sink(query, {WeightsThatGive(means[query], cholesky->Solve(kernel), references.targets())});
  };
  const auto on_nearest = [&](size_t query, std::span<double> kernel) {
    const std::vector<uint32_t> numbers = NearestRows(kernel, diagonal);
    const Rows nearest = Gather(references, numbers);
    cholesky = Cholesky::Of(NoisyGram(program, hyperparameters, nearest));
    has_failed |= !cholesky;
    if (!cholesky) return;
    const std::vector<double> own = WeightsThatGive(
        means[query], cholesky->Solve(Gather(std::vector(kernel.begin(), kernel.end()), numbers)),
        nearest.targets());
    std::ranges::fill(kernel, 0);
    for (size_t place = 0; place < own.size(); ++place) kernel[numbers[place]] = own[place];
    sink(query, {kernel});
  };
  has_failed = is_whole && !cholesky;
  if (!has_failed)
    ForEachGramRow(program, hyperparameters, queries, references,
                   is_whole ? RowSink(on_all) : RowSink(on_nearest));
  return has_failed ? BadInput("the kernel's matrix has no inverse") : absl::OkStatus();
}

}  // namespace kgp
