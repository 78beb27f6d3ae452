#pragma once

#include <memory>
#include <span>
#include <vector>

#include "common/data/rows.h"
#include "common/expr/program.h"
#include "common/kernel/succession.h"

namespace kgp {

template <typename Number>
class KernelTiles;

// The sum over the reference rows of a coefficient times a predictor's kernel. All rows have ranks.
// Thread-safe, and it refers to the program and the rows for as long as it lives.
class KernelExpansion {
 public:
  KernelExpansion(const Program& program, const Rows& references,
                  std::span<const double> coefficients);

  std::vector<double> At(const Rows& queries, Succession succession = Succession::kUnrelated) const;

 private:
  std::shared_ptr<const KernelTiles<double>> Tiles() const;

  const Program& program_;
  const Rows& references_;
  std::vector<double> hyperparameters_;
  // With zeros for a tile beyond the last.
  std::vector<double> coefficients_;
  // The reference rows' warps take longer than one query. Null if they would take much memory.
  std::shared_ptr<const KernelTiles<double>> kept_;
};

inline std::vector<double> KernelSums(const Program& program, const Rows& queries,
                                      const Rows& references,
                                      std::span<const double> coefficients) {
  return KernelExpansion(program, references, coefficients).At(queries);
}

}  // namespace kgp
