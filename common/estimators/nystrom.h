#pragma once

#include <optional>
#include <span>
#include <vector>

#include "common/data/rows.h"
#include "common/expr/program.h"
#include "common/linalg/cholesky.h"

namespace kgp {

// Nyström's approximation of a kernel plus a level, a block of rows at a time. Each row keeps the
// variance that the landmarks leave, as noise of its own (Snelson and Ghahramani, "Sparse Gaussian
// Processes using Pseudo-inputs").
//
// With the landmarks' matrix L L', their kernel U with the rows, and those rows' variances D, the
// factor F has F F' = L L' + U U' / D. All rows have ranks. Whatever is absent had no Cholesky
// factor. It refers to its arguments for as long as it lives.
class Nystrom {
 public:
  // `jitter` is added to the diagonal of the landmarks' matrix.
  Nystrom(const Program& program, double level, double jitter, const Rows& landmarks);

  struct Projection {
    // V V' / D, packed, where V is U whitened by L.
    std::vector<double> triangle;
    // For each row. D is their sum.
    std::vector<double> residuals;
    std::vector<double> noises;
    // Of the kernel's diagonal.
    double largest = 0;
  };
  // `noises` are without the kernel's own.
  std::optional<Projection> Project(const Rows& block, std::span<const double> noises) const;

  // F, packed, from the sum of all blocks' triangles.
  std::optional<std::vector<double>> Factorise(std::span<const double> triangle) const;

  // For each landmark, the other one with which it has the largest partial correlation.
  std::optional<std::vector<uint32_t>> Partners() const;

  struct Expansion {
    std::vector<double> coefficients;
    std::vector<double> means;
    std::vector<double> variances;
  };
  // The posterior at the block's rows, where `projection` is U times the targets over D.
  Expansion Expand(const Rows& block, std::span<const double> factor,
                   std::span<const double> projection, bool with_variances) const;

  struct PartitionSolution {
    // The landmarks', and then the partition's.
    std::vector<double> coefficients;
    std::vector<double> sums;
  };
  // Fits what the landmarks' coefficients leave of the first rows' targets, exactly, by the part of
  // the kernel that the landmarks leave (Snelson and Ghahramani, "Local and global sparse Gaussian
  // process approximations"). The rows that have no target are queries, and get sums.
  std::optional<PartitionSolution> SolvePartition(const Rows& rows,
                                                  std::span<const double> landmark_coefficients,
                                                  std::span<const double> targets,
                                                  std::span<const double> noises) const;

 private:
  SymmetricMatrix LandmarkMatrix() const;
  // U, column after column.
  std::vector<double> KernelWith(const Rows& rows) const;
  std::vector<double> Sums(const Rows& queries, const Rows& references,
                           std::span<const double> coefficients) const;

  const Program& program_;
  std::vector<double> hyperparameters_;
  double level_;
  double jitter_;
  const Rows& landmarks_;
};

}  // namespace kgp
