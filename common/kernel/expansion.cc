#include "common/kernel/expansion.h"

#include <algorithm>

#include "common/kernel/kernel_tiles.h"

namespace kgp {

KernelExpansion::KernelExpansion(const Program& program, const Rows& references,
                                 std::span<const double> coefficients)
    : program_(program),
      references_(references),
      hyperparameters_(HyperparametersOf(program)),
      coefficients_(references.count() + TileShape::kRight) {
  constexpr size_t kMostKeptValues = size_t{1} << 17;
  std::ranges::copy(coefficients.first(references.count()), coefficients_.begin());
  if (references.count() * references.features() <= kMostKeptValues) kept_ = Tiles();
}

std::shared_ptr<const KernelTiles<double>> KernelExpansion::Tiles() const {
  if (kept_) return kept_;
  return std::make_shared<const KernelTiles<double>>(program_, hyperparameters_, references_,
                                                     references_);
}

std::vector<double> KernelExpansion::At(const Rows& queries, Succession succession) const {
  // Bounds the memory that the queries' warps take.
  constexpr size_t kQueriesAtOnce = 4096;
  const auto of_references = Tiles();
  const auto add_products = FindTileOperations<double>().add_products;
  const std::vector<Range> reference_blocks = Blocks({0, references_.count()}, TileShape::kRight);
  std::vector<double> sums(queries.count() + TileShape::kLeft);
  for (const Range& batch : Blocks({0, queries.count()}, kQueriesAtOnce)) {
    KernelTiles<double> tiles = of_references->WithLeft(Slice(queries, batch), succession);
    for (const Range& left : Blocks({0, batch.size()}, TileShape::kLeft)) {
      double* const own = &sums[batch.begin + left.begin];
      for (const Range& right : reference_blocks) {
        const TileOf<double>& tile = tiles.Evaluate(left.begin, right.begin);
        // Lanes would make the order of a prediction's sum depend on the processor.
        if (succession == Succession::kInSteps && right.size() == TileShape::kRight) {
          add_products(tile, {nullptr, &coefficients_[right.begin]}, {own, nullptr});
          continue;
        }
        for (size_t row = 0; row < right.size(); ++row) {
          for (size_t query = 0; query < left.size(); ++query)
            own[query] += coefficients_[right.begin + row] * tile[TileShape::Index(query, row)];
        }
      }
    }
  }
  sums.resize(queries.count());
  return sums;
}

}  // namespace kgp
