#include "common/linalg/cholesky.h"

#include <algorithm>
#include <cmath>

// clang-format off
#include <cblas.h>
#include <f77blas.h>
// clang-format on

#include "common/base/cancellation.h"
#include "common/linalg/blas.h"

namespace kgp {
namespace {

// Fortran takes everything by address.
struct Shape {
  explicit Shape(const SymmetricMatrix& matrix) : size(static_cast<blasint>(matrix.size())) {}

  char lower = 'L';
  blasint size;
  blasint info = 0;
};

void SolveTriangle(const SymmetricMatrix& triangle, CBLAS_TRANSPOSE form,
                   std::vector<double>& values) {
  const BlasCall call;
  const blasint size = Shape(triangle).size;
  cblas_dtrsv(CblasColMajor, CblasLower, form, CblasNonUnit, size, &triangle.at(0, 0), size,
              values.data(), 1);
}

// Inverts in place the triangle that has the diagonal entries from `first` to `end`. dtrtri spends
// its time outside BLAS's fast products, so halves are joined here by two of those.
void InvertTriangle(SymmetricMatrix& triangle, size_t first, size_t end) {
  constexpr size_t kLeafSize = 32;
  Shape shape(triangle);
  double* const upper = &triangle.at(first, first);
  if (end - first <= kLeafSize) {
    char non_unit = 'N';
    auto size = static_cast<blasint>(end - first);
    dtrtri_(&shape.lower, &non_unit, &size, upper, &shape.size, &shape.info);
    return;
  }
  // BLAS works on panels of up to 16 columns.
  const size_t middle = first + ((end - first) / kLeafSize * 16);
  InvertTriangle(triangle, first, middle);
  InvertTriangle(triangle, middle, end);
  const auto multiply = [&](CBLAS_SIDE side, double sign, const double* factor) {
    cblas_dtrmm(CblasColMajor, side, CblasLower, CblasNoTrans, CblasNonUnit,
                static_cast<blasint>(end - middle), static_cast<blasint>(middle - first), sign,
                factor, shape.size, &triangle.at(middle, first), shape.size);
  };
  multiply(CblasRight, -1, upper);
  multiply(CblasLeft, 1, &triangle.at(middle, middle));
}

// One call of dpotrf could take longer than a cancelled task may.
bool FactoriseInPanels(SymmetricMatrix& matrix) {
  constexpr size_t kPanel = 512;
  const BlasCall call;
  Shape shape(matrix);
  for (size_t first = 0; first < matrix.size(); first += kPanel) {
    if (IsCancelled()) return false;
    const size_t end = std::min(first + kPanel, matrix.size());
    auto width = static_cast<blasint>(end - first);
    dpotrf_(&shape.lower, &width, &matrix.at(first, first), &shape.size, &shape.info);
    if (shape.info != 0 || end == matrix.size()) break;
    const auto rest = static_cast<blasint>(matrix.size() - end);
    cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, rest, width, 1,
                &matrix.at(first, first), shape.size, &matrix.at(end, first), shape.size);
    cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, rest, width, -1, &matrix.at(end, first),
                shape.size, 1, &matrix.at(end, end), shape.size);
  }
  return shape.info == 0;
}

std::vector<double> SquaresByColumn(const SymmetricMatrix& triangle, size_t first) {
  std::vector<double> sums;
  for (size_t index = first; index < triangle.size(); ++index) {
    const double* column = &triangle.at(index, index);
    sums.push_back(cblas_ddot(static_cast<blasint>(triangle.size() - index), column, 1, column, 1));
  }
  return sums;
}

}  // namespace

SymmetricMatrix SymmetricMatrix::CrossProduct(std::span<const double> columns, size_t size) {
  const BlasCall call;
  SymmetricMatrix product(size);
  const blasint width = Shape(product).size;
  const auto height = static_cast<blasint>(columns.size() / size);
  cblas_dsyrk(CblasColMajor, CblasLower, CblasTrans, width, height, 1, columns.data(), height, 0,
              &product.at(0, 0), width);
  return product;
}

SymmetricMatrix SymmetricMatrix::Unpacked(std::span<const double> entries, size_t size) {
  SymmetricMatrix matrix(size);
  for (size_t column = 0; column < size; ++column) {
    std::ranges::copy(entries.first(size - column), &matrix.at(column, column));
    entries = entries.subspan(size - column);
  }
  return matrix;
}

SymmetricMatrix SymmetricMatrix::Zeros(size_t size) {
  SymmetricMatrix matrix(size);
  for (size_t column = 0; column < size; ++column)
    std::fill_n(&matrix.at(column, column), size - column, 0);
  return matrix;
}

std::vector<double> SymmetricMatrix::Packed() const {
  std::vector<double> entries;
  entries.reserve(PackedSize(size_));
  for (size_t column = 0; column < size_; ++column) {
    const std::span own(&at(column, column), size_ - column);
    entries.insert(entries.end(), own.begin(), own.end());
  }
  return entries;
}

void SymmetricMatrix::AddOuterProducts(std::span<const double> columns) {
  const BlasCall call;
  const blasint size = Shape(*this).size;
  cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, size,
              static_cast<blasint>(columns.size() / size_), 1, columns.data(), size, 1, &at(0, 0),
              size);
}

std::vector<double> SymmetricMatrix::Times(std::span<const double> vector) const {
  const BlasCall call;
  std::vector<double> product(size_);
  const blasint size = Shape(*this).size;
  cblas_dsymv(CblasColMajor, CblasLower, size, 1, &at(0, 0), size, vector.data(), 1, 0,
              product.data(), 1);
  return product;
}

std::optional<Cholesky> Cholesky::Of(SymmetricMatrix matrix) {
  if (!FactoriseInPanels(matrix)) return std::nullopt;
  Cholesky cholesky(std::move(matrix));
  // OpenBLAS lets a NaN through.
  if (!std::isfinite(cholesky.LogDeterminant())) return std::nullopt;
  return cholesky;
}

void Cholesky::Whiten(std::span<double> columns) const {
  const BlasCall call;
  const blasint size = Shape(factor_).size;
  cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, size,
              static_cast<blasint>(columns.size() / factor_.size()), 1, &factor_.at(0, 0), size,
              columns.data(), size);
}

SymmetricMatrix Cholesky::Times(Cholesky other) const {
  const BlasCall call;
  const blasint size = Shape(factor_).size;
  SymmetricMatrix& product = other.factor_;
  // dtrmm reads its second matrix whole.
  for (size_t column = 0; column < product.size(); ++column)
    std::fill_n(&product.at(0, column), column, 0);
  cblas_dtrmm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, size, size, 1,
              &factor_.at(0, 0), size, &product.at(0, 0), size);
  return std::move(product);
}

double Cholesky::LogDeterminant() const {
  double sum = 0;
  for (size_t index = 0; index < factor_.size(); ++index) sum += std::log(factor_.at(index, index));
  return 2 * sum;
}

std::vector<double> Cholesky::Solve(std::span<const double> right_side) const {
  std::vector<double> solution(right_side.begin(), right_side.end());
  SolveTriangle(factor_, CblasNoTrans, solution);
  return SolveTransposed(std::move(solution));
}

std::vector<double> Cholesky::SolveTransposed(std::vector<double> right_side) const {
  SolveTriangle(factor_, CblasTrans, right_side);
  return right_side;
}

// Inverting fails only on a zero in the diagonal, which Of has ruled out.
InverseFactor Cholesky::Inverted() && {
  const BlasCall call;
  InvertTriangle(factor_, 0, factor_.size());
  return InverseFactor(std::move(factor_));
}

SymmetricMatrix Cholesky::Inverse() && { return std::move(*this).Inverted().Inverse(); }

std::vector<double> Cholesky::DiagonalOfInverse(size_t first) && {
  const BlasCall call;
  if (first < factor_.size()) InvertTriangle(factor_, first, factor_.size());
  return SquaresByColumn(factor_, first);
}

std::vector<double> InverseFactor::Diagonal() const { return SquaresByColumn(triangle_, 0); }

SymmetricMatrix InverseFactor::Inverse() && {
  const BlasCall call;
  Shape shape(triangle_);
  dlauum_(&shape.lower, &shape.size, &triangle_.at(0, 0), &shape.size, &shape.info);
  return std::move(triangle_);
}

std::vector<double> InverseFactor::TransposedTimes(std::vector<double> vector) const {
  const BlasCall call;
  const blasint size = Shape(triangle_).size;
  cblas_dtrmv(CblasColMajor, CblasLower, CblasTrans, CblasNonUnit, size, &triangle_.at(0, 0), size,
              vector.data(), 1);
  return vector;
}

}  // namespace kgp
