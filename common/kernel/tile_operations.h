// The vector loops behind kernels and their derivatives.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "common/kernel/flat_kernel.h"
#include "common/linalg/lanes.h"

namespace kgp {

// Everything here is in floats or in doubles.

struct TileShape {
  static constexpr size_t kLeft = 16;
  static constexpr size_t kRight = 64;

  static constexpr size_t Index(size_t left, size_t right) { return (left * kRight) + right; }
};

// A number for each pair of its left and right rows. At up to 8 KiB, three fit in an L1 cache.
template <typename Number>
struct alignas(kVectorBytes) TileOf : std::array<Number, TileShape::kLeft * TileShape::kRight> {};

// A number for each of a tile's left rows, and for each of its right rows.
template <typename Number>
struct Sides {
  Number* left = nullptr;
  Number* right = nullptr;
};

// The warps of a tile's rows, in columns that are these many numbers apart.
template <typename Number>
struct TileWarps {
  Sides<const Number> first;
  size_t left_stride = 0;
  size_t right_stride = 0;

  Sides<const Number> of(size_t column) const {
    return {first.left + (column * left_stride), first.right + (column * right_stride)};
  }
};

// How the warps of some pairings change from each of a tile's left rows to the next.
struct PairingSteps {
  // A row that starts afresh lists all terms. Any other lists those whose warp has changed.
  std::array<bool, TileShape::kLeft> is_fresh{};
  std::array<std::vector<KernelSum::Term>, TileShape::kLeft> terms;
};

// Sums over a tile of an adjoint times a part, and times the part's derivative by its constant.
struct PartSums {
  double value = 0;
  double by_constant = 0;
};

// The forward ones work on the first `lefts` left rows alone. The reverse ones give sums without
// the weight, and adjoints and slopes with it.
template <typename Number>
struct TileOperations {
  using Tile = TileOf<Number>;

  void (*fill)(double value, Tile& tile, size_t lefts);
  // total += each term's weight * pairing(left warp, right warp).
  void (*add_pairings)(const KernelSum::Pairings& pairings, const TileWarps<Number>& warps,
                       Tile& total, size_t lefts);
  // The same but for rounding, at the cost of the changes alone.
  void (*add_pairings_in_steps)(Op op, const PairingSteps& steps, const TileWarps<Number>& warps,
                                Tile& total, size_t lefts);
  // total += weight * value.
  void (*add_multiple)(double weight, const Tile& value, Tile& total, size_t lefts);
  void (*bend)(const KernelSum::Part& part, const Tile& inner, Tile& bent, size_t lefts);
  // `rooted` is the root without its weight, and `decayed` the decay of it with that weight. In one
  // pass, the processor divides for the first while it multiplies for the second.
  void (*decay_of_root)(const KernelSum::Part& root, const Tile& inner, Tile& rooted, Tile& decayed,
                        size_t lefts);
  void (*multiply)(const Tile& first, const Tile& second, Tile& product, size_t lefts);

  // Returns the sum of adjoint * pairing. Unless `slopes` is null, adds to it that sum's derivative
  // by each row's warp.
  double (*reverse_pairing)(Op op, double weight, Sides<const Number> warps, const Tile& adjoint,
                            Sides<Number> slopes);
  // Replaces `bent` with the adjoint of `inner`, which a decay and a root do not read.
  PartSums (*reverse_bend)(const KernelSum::Part& part, const Tile& adjoint, const Tile& inner,
                           Tile& bent);
  PartSums (*reverse_product)(double weight, const Tile& adjoint, const Tile& first,
                              const Tile& second, Tile& first_adjoint, Tile& second_adjoint);
  double (*total)(const Tile& tile);

  // Adds the tile times the right numbers to the left sums and, unless the right sums are null, its
  // transpose times the left numbers to those. It reads the whole tile.
  void (*add_products)(const Tile& tile, Sides<const Number> numbers, Sides<Number> sums);
};

// Those for this processor.
template <typename Number>
const TileOperations<Number>& FindTileOperations();
template <>
const TileOperations<float>& FindTileOperations();
template <>
const TileOperations<double>& FindTileOperations();

}  // namespace kgp
