#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "common/data/rows.h"
#include "common/expr/hyperparameters.h"
#include "common/kernel/flat_kernel.h"
#include "common/kernel/succession.h"
#include "common/kernel/tile_operations.h"

namespace kgp {

// Evaluates the kernel or the distance of a predictor that is no blend. It works a tile at a time,
// in floats or doubles, and takes the derivatives by the hyperparameters in reverse mode.
//
// Not thread-safe, and it refers to its arguments for as long as it lives.
template <typename Number>
class KernelTiles {
 public:
  using Tile = TileOf<Number>;

  // `hyperparameters` stand in for the program's own. Both sets of rows have ranks. `noise` counts
  // only if they are one object.
  KernelTiles(const Program& program, std::span<const double> hyperparameters, const Rows& left,
              const Rows& right);

  // The same for other left rows. It shares the right rows' warps.
  KernelTiles WithLeft(const Rows& left, Succession succession) const;

  // The tile that starts at these rows. Its entries past the last rows mean nothing.
  const Tile& Evaluate(size_t first_left, size_t first_right);

  // Adds that tile, entry by entry times `adjoint`, to the sum that Gradient is about. The left and
  // the right rows must be the same, and the adjoint zero past the last of them.
  void Reverse(size_t first_left, size_t first_right, const Tile& adjoint);

  // That sum's derivative by each constant. It is zero for a factor that is zero.
  std::vector<double> Gradient() const;

 private:
  // The warps of one side's rows, column after column. Each column is padded by a tile.
  struct Columns {
    size_t stride = 0;
    std::vector<Number> warps;
  };

  Columns ColumnsOf(const Rows& rows, size_t padding) const;
  // Gives each value a tile from `first` on, and returns the next that is free.
  static size_t PlaceTiles(KernelSum& sum, size_t first, bool is_top = false);
  void MoveTo(size_t first_left, size_t first_right);
  // For the left rows in hand. Numbers the pairings from `first` on, and returns the next number.
  size_t FindSteps(KernelSum& sum, size_t first);

  const Tile& ValueOf(const KernelSum& sum);
  const Tile& ValueOf(const KernelSum::Part& part);
  // These follow ValueOf, and overwrite what it left in the tiles.
  void ReverseTerms(const KernelSum& sum, const Tile& adjoint);
  void ReverseSum(const KernelSum& sum, const Tile& adjoint);
  void ReversePart(const KernelSum::Part& part, const Tile& adjoint);

  const TileOperations<Number>& operations_ = FindTileOperations<Number>();
  IndexedTree tree_;
  std::span<const double> hyperparameters_;
  const Rows& rows_;
  FlatKernel kernel_;
  // A tile's left rows. With few in all, as when one row is predicted, the others are skipped.
  size_t lefts_;
  std::shared_ptr<const Columns> right_;
  // Empty if the rows are the same.
  Columns left_;
  std::vector<Tile> tiles_;

  TileWarps<Number> warps_;
  Succession succession_ = Succession::kUnrelated;
  // By pairings, for the tile whose first left row is this.
  std::vector<PairingSteps> steps_;
  size_t first_of_steps_ = SIZE_MAX;
  Sides<Number> first_slopes_;
  // The sum's derivatives: by each of right_'s warps, by the logarithm of each factor where that is
  // the last of a weight, and by the bends' hyperparameters.
  std::vector<Number> slopes_;
  std::vector<double> by_factor_;
  std::vector<double> gradient_;
};

extern template class KernelTiles<float>;
extern template class KernelTiles<double>;

}  // namespace kgp
