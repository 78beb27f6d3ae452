#include "common/model/explanation/similarity.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <Eigen/Eigenvalues>

#include "common/model/explanation/scores.h"
#include "common/model/pair_matrix.h"

namespace kgp {
namespace {

// A kernel's squared distance is linear in the kernel. Any other distance is taken as it is.
std::vector<double> Dissimilarities(const Predictor& predictor, std::vector<double> distances) {
  if (HasKernel(predictor)) {
    for (double& distance : distances) distance *= distance;
  }
  return distances;
}

}  // namespace

std::optional<Similarity> Similarity::Of(const Predictor& predictor) {
  constexpr size_t kProbes = 200;
  const Rows probes = ProbesOf(predictor, kProbes);
  absl::StatusOr<std::vector<double>> distances = DistanceMatrix(predictor, probes, probes);
  if (!distances.ok()) return std::nullopt;
  for (size_t probe = 0; probe < probes.count(); ++probe)
    (*distances)[probe * (probes.count() + 1)] = NAN;
  Similarity similarity(predictor);
  similarity.usual_dissimilarity_ = FiniteMean(Dissimilarities(predictor, *std::move(distances)));
  return similarity.usual_dissimilarity_ > 0 ? std::optional(similarity) : std::nullopt;
}

std::vector<double> Similarity::Between(const Rows& rows, const Rows& others) const {
  // `Of` has seen that there are distances.
  std::vector<double> matrix =
      Dissimilarities(predictor_, DistanceMatrix(predictor_, rows, others).value());
  for (double& value : matrix) value = 1 - (value / usual_dissimilarity_);
  return matrix;
}

double Similarity::MeanOfPairs(const Rows& rows, const Rows& others) const {
  const std::vector<double> matrix = Between(rows, others);
  std::vector<double> diagonal(rows.count());
  for (size_t row = 0; row < rows.count(); ++row) diagonal[row] = matrix[row * (rows.count() + 1)];
  return FiniteMean(std::move(diagonal));
}

std::vector<std::vector<SimilarRow>> Similarity::Neighbours(const Rows& queries,
                                                            size_t count) const {
  constexpr size_t kQueriesAtOnce = 256;
  constexpr size_t kRowsAtOnce = 4096;
  const Rows& training = predictor_.training();
  std::vector<std::vector<SimilarRow>> all(queries.count());
  for (const Range& some : Blocks({0, queries.count()}, kQueriesAtOnce)) {
    for (const Range& rows : Blocks({0, training.count()}, kRowsAtOnce)) {
      const std::vector<double> matrix = Between(Slice(queries, some), Slice(training, rows));
      for (size_t query = 0; query < some.size(); ++query) {
        std::vector<SimilarRow>& own = all[some.begin + query];
        for (size_t row = 0; row < rows.size(); ++row) {
          const double value = matrix[(query * rows.size()) + row];
          if (std::isfinite(value)) own.push_back({static_cast<uint32_t>(rows.begin + row), value});
        }
        const auto end = own.begin() + static_cast<int64_t>(std::min(count, own.size()));
        std::ranges::partial_sort(own, end, {}, [](const SimilarRow& each) {
          return std::pair(-each.similarity, each.row);
        });
        own = std::vector(own.begin(), end);
      }
    }
  }
  return all;
}

Similarity::Map Similarity::MapOf(const Rows& rows) const {
  const auto count = static_cast<Eigen::Index>(rows.count());
  const std::vector<double> values = Between(rows, rows);
  // A measure need not be symmetric or finite.
  Eigen::MatrixXd matrix =
      Eigen::Map<const Eigen::MatrixXd>(values.data(), count, count).unaryExpr([](double value) {
        return std::isfinite(value) ? value : 0;
      });
  matrix = (matrix + matrix.transpose()).eval();
  matrix.rowwise() -= matrix.colwise().mean().eval();
  matrix.colwise() -= matrix.rowwise().mean().eval();
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(matrix);
  const Eigen::VectorXd variances = solver.eigenvalues().cwiseMax(0);
  const auto axis = [&](Eigen::Index place) {
    const Eigen::VectorXd own = solver.eigenvectors().col(place) * std::sqrt(variances[place]);
    return std::vector(own.begin(), own.end());
  };
  // `Of` has told two rows apart.
  return {axis(count - 1), axis(count - 2), variances.tail(2).sum() / variances.sum()};
}

}  // namespace kgp
