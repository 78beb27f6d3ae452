#include "common/model/explanation/background.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <Eigen/Core>

#include "common/model/explanation/hybrids.h"

namespace kgp {
namespace {

// A column for each row: its scores, and those of the first row with each of its cells in turn.
Eigen::MatrixXd EffectsOfCells(const Predictor& predictor, std::span<const SourceColumn> columns,
                               const Rows& rows) {
  Hybrids hybrids(predictor);
  const std::vector<float> anchor = RowAt(rows, 0);
  for (size_t row = 0; row < rows.count(); ++row) {
    const std::vector<float> donor = RowAt(rows, row);
    hybrids.StartFrom(donor);
    hybrids.Add();
    hybrids.StartFrom(anchor);
    for (const SourceColumn& column : columns) {
      hybrids.Take(column, donor);
      hybrids.Add();
      hybrids.Take(column, anchor);
    }
  }
  const std::vector<double> scores = std::move(hybrids).Scores();
  const auto count = static_cast<Eigen::Index>(rows.count());
  return Eigen::Map<const Eigen::MatrixXd>(scores.data(), std::ssize(scores) / count, count)
      .unaryExpr([](double score) { return std::isfinite(score) ? score : 0; });
}

// Swaps each chosen column in turn for whichever other brings their sum nearest to zero.
std::vector<uint32_t> BalancedColumns(const Eigen::MatrixXd& centred, size_t count) {
  constexpr int kSweeps = 4;
  std::vector<uint32_t> order = IndicesIn({0, static_cast<size_t>(centred.cols())});
  Eigen::VectorXd sum = centred.leftCols(static_cast<Eigen::Index>(count)).rowwise().sum();
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (size_t place = 0; place < count; ++place) {
      sum -= centred.col(order[place]);
      const Eigen::RowVectorXd misses = (centred.colwise() + sum).colwise().squaredNorm();
      for (size_t other = count; other < order.size(); ++other) {
        if (misses[order[other]] < misses[order[place]]) std::swap(order[place], order[other]);
      }
      sum += centred.col(order[place]);
    }
  }
  order.resize(count);
  return order;
}

}  // namespace

Rows BackgroundOf(const Predictor& predictor, std::span<const SourceColumn> columns, size_t count) {
  constexpr size_t kMostProbes = 20'000;
  constexpr size_t kMostCandidates = 600;
  const Rows probes =
      ProbesOf(predictor,
               std::max(4 * count, std::min(kMostProbes / (1 + columns.size()), kMostCandidates)));
  std::vector<uint32_t> answered = IndicesIn({0, probes.count()});
  const std::vector<double> predictions = predictor.Predict(probes).values;
  std::erase_if(answered, [&](uint32_t row) { return std::isnan(predictions[row]); });
  Rows candidates = Gather(probes, answered);
  if (candidates.count() <= count) return candidates;
  const Eigen::MatrixXd effects = EffectsOfCells(predictor, columns, candidates);
  const Eigen::MatrixXd centred = effects.colwise() - effects.rowwise().mean();
  return Gather(candidates, BalancedColumns(centred, count));
}

}  // namespace kgp
