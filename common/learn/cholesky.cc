#include "common/learn/cholesky.h"

#include <cmath>
#include <mutex>
#include <numeric>

// clang-format off
#include <cblas.h>
#include <f77blas.h>
// clang-format on

#include "common/eval/flush_denormals.h"

namespace kgp {
namespace {

// Fortran takes everything by address.
struct Shape {
  explicit Shape(const SymmetricMatrix& matrix) : size(static_cast<blasint>(matrix.size())) {}

  char lower = 'L';
  blasint size;
  blasint info = 0;
};

// With more, the order of its sums would depend on the machine.
void HoldBlasToOneThread() {
  static std::once_flag once;
  std::call_once(once, openblas_set_num_threads, 1);
}

}  // namespace

SymmetricMatrix SymmetricMatrix::CrossProduct(std::span<const double> columns, size_t size) {
  HoldBlasToOneThread();
  const FlushDenormals flush;
  SymmetricMatrix product(size);
  const blasint width = Shape(product).size;
  const auto height = static_cast<blasint>(columns.size() / size);
  cblas_dsyrk(CblasColMajor, CblasLower, CblasTrans, width, height, 1, columns.data(), height, 0,
              &product.at(0, 0), width);
  return product;
}

std::vector<double> SymmetricMatrix::Times(std::span<const double> vector) const {
  HoldBlasToOneThread();
  const FlushDenormals flush;
  std::vector<double> product(size_);
  const blasint size = Shape(*this).size;
  cblas_dsymv(CblasColMajor, CblasLower, size, 1, &at(0, 0), size, vector.data(), 1, 0,
              product.data(), 1);
  return product;
}

std::optional<Cholesky> Cholesky::Of(SymmetricMatrix matrix) {
  HoldBlasToOneThread();
  const FlushDenormals flush;
  Shape shape(matrix);
  dpotrf_(&shape.lower, &shape.size, &matrix.at(0, 0), &shape.size, &shape.info);
  Cholesky cholesky(std::move(matrix));
  // OpenBLAS lets a NaN through.
  if (shape.info != 0 || !std::isfinite(cholesky.LogDeterminant())) return std::nullopt;
  return cholesky;
}

double Cholesky::LogDeterminant() const {
  double sum = 0;
  for (size_t index = 0; index < factor_.size(); ++index) sum += std::log(factor_.at(index, index));
  return 2 * sum;
}

std::vector<double> Cholesky::Solve(std::span<const double> right_side) const {
  const FlushDenormals flush;
  std::vector<double> solution(right_side.begin(), right_side.end());
  const blasint size = Shape(factor_).size;
  cblas_dtrsv(CblasColMajor, CblasLower, CblasNoTrans, CblasNonUnit, size, &factor_.at(0, 0), size,
              solution.data(), 1);
  return SolveTransposed(std::move(solution));
}

std::vector<double> Cholesky::SolveTransposed(std::vector<double> right_side) const {
  const FlushDenormals flush;
  const blasint size = Shape(factor_).size;
  cblas_dtrsv(CblasColMajor, CblasLower, CblasTrans, CblasNonUnit, size, &factor_.at(0, 0), size,
              right_side.data(), 1);
  return right_side;
}

// Inverting fails only on a zero in the diagonal, which Of has ruled out.
SymmetricMatrix Cholesky::Inverse() && {
  const FlushDenormals flush;
  Shape shape(factor_);
  dpotri_(&shape.lower, &shape.size, &factor_.at(0, 0), &shape.size, &shape.info);
  return std::move(factor_);
}

std::vector<double> Cholesky::DiagonalOfInverse() && {
  const FlushDenormals flush;
  Shape shape(factor_);
  char non_unit = 'N';
  dtrtri_(&shape.lower, &non_unit, &shape.size, &factor_.at(0, 0), &shape.size, &shape.info);
  std::vector<double> diagonal(factor_.size());
  for (size_t index = 0; index < diagonal.size(); ++index) {
    const std::span<const double> column(&factor_.at(index, index), diagonal.size() - index);
    diagonal[index] = std::inner_product(column.begin(), column.end(), column.begin(), 0.0);
  }
  return diagonal;
}

std::string BlasCore() { return openblas_get_corename(); }

}  // namespace kgp
