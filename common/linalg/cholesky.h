#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace kgp {

// Holds the lower triangle of a symmetric matrix, column after column as LAPACK wants it. The upper
// one is never touched, so its pages take no memory. The entries start unset.
class SymmetricMatrix {
 public:
  explicit SymmetricMatrix(size_t size)
      : size_(size), entries_(std::make_unique_for_overwrite<Entries>(size * size)) {}

  // M' M, for a matrix M of `size` columns that is given column after column.
  static SymmetricMatrix CrossProduct(std::span<const double> columns, size_t size);

  // From the triangle's entries, column after column.
  static SymmetricMatrix Unpacked(std::span<const double> entries, size_t size);
  static SymmetricMatrix Zeros(size_t size);
  static constexpr size_t PackedSize(size_t size) { return size * (size + 1) / 2; }

  size_t size() const { return size_; }
  std::vector<double> Packed() const;
  // Adds M M', for a matrix M of `size()` rows that is given column after column.
  void AddOuterProducts(std::span<const double> columns);
  std::vector<double> Times(std::span<const double> vector) const;

  // `row` is at least `column`.
  double& at(size_t row, size_t column) { return entries_[(column * size_) + row]; }
  const double& at(size_t row, size_t column) const { return entries_[(column * size_) + row]; }

 private:
  using Entries = double[];  // NOLINT(modernize-avoid-c-arrays)

  size_t size_;
  std::unique_ptr<Entries> entries_;
};

// The inverse of a Cholesky factor L. It gives the diagonal of (L L')^-1 at half the whole's cost.
class InverseFactor {
 public:
  InverseFactor() = default;

  // Of (L L')^-1.
  std::vector<double> Diagonal() const;
  SymmetricMatrix Inverse() &&;
  // The x that solves L' x = vector.
  std::vector<double> TransposedTimes(std::vector<double> vector) const;

 private:
  friend class Cholesky;
  explicit InverseFactor(SymmetricMatrix triangle) : triangle_(std::move(triangle)) {}

  SymmetricMatrix triangle_{0};
};

// The factor L of a positive definite matrix L L', made in that matrix's memory.
class Cholesky {
 public:
  // Absent unless the matrix is finite and, within rounding, positive definite.
  static std::optional<Cholesky> Of(SymmetricMatrix matrix);

  // From a factor that `Times` gave.
  static Cholesky FromFactor(SymmetricMatrix triangle) { return Cholesky(std::move(triangle)); }

  double LogDeterminant() const;
  // Replaces each of these columns c with the x that solves L x = c.
  void Whiten(std::span<double> columns) const;
  // L times the other's factor.
  SymmetricMatrix Times(Cholesky other) const;
  std::vector<double> Solve(std::span<const double> right_side) const;
  // Solves L' x = right_side.
  std::vector<double> SolveTransposed(std::vector<double> right_side) const;
  InverseFactor Inverted() &&;
  SymmetricMatrix Inverse() &&;
  // From the entry `first` on. The work depends only on how many those are.
  std::vector<double> DiagonalOfInverse(size_t first = 0) &&;

 private:
  explicit Cholesky(SymmetricMatrix factor) : factor_(std::move(factor)) {}

  SymmetricMatrix factor_;
};

}  // namespace kgp
