#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "common/data/rows.h"
#include "common/eval/tile_operations.h"
#include "common/program/program.h"

namespace kgp {

// Evaluates a predictor's kernel between one row and many, as an SVM's solver asks for it.
//
// The kernel is lowered once, to sums of weighted pairings. Each warp is a column of floats, so
// that a row of the matrix streams through little memory, and the arithmetic is in doubles.
// Thread-safe.
class KernelRows {
 public:
  // The rows have their ranks appended.
  KernelRows(const Program& program, const Rows& rows);

  size_t count() const { return count_; }
  // What `Fill` writes: the count, up to a multiple of kRowBlock.
  size_t padded_count() const { return (count_ + kRowBlock - 1) / kRowBlock * kRowBlock; }

  KernelRows Subset(std::span<const uint32_t> rows) const;

  // The kernel between a row of `source` and each of these. Both come from one constructor call.
  void Fill(const KernelRows& source, size_t row, std::span<float> values) const;

  // The kernel between each row and itself, padded with zeros.
  std::vector<float> Diagonal() const;

 private:
  struct Sum;
  class Lowering;

  KernelRows() = default;

  size_t PlaceOf(size_t row, size_t column) const {
    return ((row - (row % kRowBlock)) * columns_) + (column * kRowBlock) + (row % kRowBlock);
  }
  std::vector<double> WarpsOf(size_t row) const;
  void Evaluate(const Sum& sum, std::span<const double> left, Range rows, Tile& total) const;

  const TileOperations* operations_ = &FindTileOperations();
  std::shared_ptr<const Sum> kernel_;
  size_t count_ = 0;
  size_t columns_ = 0;
  std::vector<float> blocks_;
};

}  // namespace kgp
