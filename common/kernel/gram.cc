#include "common/kernel/gram.h"

#include <algorithm>

#include "common/kernel/kernel_tiles.h"

namespace kgp {
namespace {

// Visits the tiles that cover a lower triangle, with their columns and their rows.
template <typename Visitor>
void ForEachLowerTile(size_t size, Visitor visit) {
  for (const Range& columns : Blocks({0, size}, TileShape::kLeft)) {
    for (const Range& rows : Blocks({columns.begin, size}, TileShape::kRight)) visit(columns, rows);
  }
}

std::vector<double> DiagonalOf(KernelTiles<double> tiles, size_t rows) {
  std::vector<double> diagonal;
  for (const Range& block : Blocks({0, rows}, TileShape::kLeft)) {
    const TileOf<double>& tile = tiles.Evaluate(block.begin, block.begin);
    for (size_t place = 0; place < block.size(); ++place)
      diagonal.push_back(tile[TileShape::Index(place, place)]);
  }
  return diagonal;
}

// With zeros, to `count` and a tile beyond.
template <typename Number>
std::vector<Number> Padded(std::span<const double> numbers, size_t count) {
  std::vector<Number> padded(count + TileShape::kRight);
  std::ranges::transform(numbers, padded.begin(),
                         [](double number) { return static_cast<Number>(number); });
  return padded;
}

template <typename Number>
SymmetricMatrix GramIn(const Program& program, std::span<const double> hyperparameters,
                       const Rows& rows) {
  KernelTiles<Number> tiles(program, hyperparameters, rows, rows);
  SymmetricMatrix gram(rows.count());
  ForEachLowerTile(rows.count(), [&](Range left, Range right) {
    const TileOf<Number>& tile = tiles.Evaluate(left.begin, right.begin);
    for (size_t column = left.begin; column < left.end; ++column) {
      const size_t first = std::max(column, right.begin);
      std::copy_n(&tile[TileShape::Index(column - left.begin, first - right.begin)],
                  right.end - first, &gram.at(first, column));
    }
  });
  return gram;
}

template <typename Number>
std::vector<double> GramGradientIn(const Program& program, std::span<const double> hyperparameters,
                                   const Rows& rows, const SymmetricMatrix& adjoint) {
  KernelTiles<Number> tiles(program, hyperparameters, rows, rows);
  ForEachLowerTile(rows.count(), [&](Range left, Range right) {
    TileOf<Number> weights{};
    for (size_t column = left.begin; column < left.end; ++column) {
      const size_t first = std::max(column, right.begin);
      Number* const own = &weights[TileShape::Index(column - left.begin, first - right.begin)];
      // An entry below the diagonal stands for its mirror image too.
      std::ranges::transform(std::span(&adjoint.at(first, column), right.end - first), own,
                             [](double entry) { return static_cast<Number>(2 * entry); });
      if (first == column) *own *= static_cast<Number>((1 + kJitter) / 2);
    }
    tiles.Reverse(left.begin, right.begin, weights);
  });
  return tiles.Gradient();
}

template <typename Number>
GramProducts MultiplyGramIn(const Program& program, const Rows& left, const Rows& right,
                            std::span<const double> left_numbers,
                            std::span<const double> right_numbers) {
  const std::vector<double> hyperparameters = HyperparametersOf(program);
  KernelTiles<Number> tiles(program, hyperparameters, left, right);
  const TileOperations<Number>& operations = FindTileOperations<Number>();
  const std::vector<Number> lefts = Padded<Number>(left_numbers, left.count());
  const std::vector<Number> rights = Padded<Number>(right_numbers, right.count());
  std::vector<Number> left_sums = Padded<Number>({}, left.count());
  std::vector<Number> right_sums = Padded<Number>({}, right.count());
  for (size_t row = 0; row < left.count(); row += TileShape::kLeft) {
    for (size_t column = 0; column < right.count(); column += TileShape::kRight) {
      operations.add_products(
          tiles.Evaluate(row, column), {&lefts[row], &rights[column]},
          {&left_sums[row], left_numbers.empty() ? nullptr : &right_sums[column]});
    }
  }
  left_sums.resize(left.count());
  right_sums.resize(left_numbers.empty() ? 0 : right.count());
  return {{left_sums.begin(), left_sums.end()}, {right_sums.begin(), right_sums.end()}};
}

template <typename Number>
std::vector<double> GramTimesIn(const Program& program, const Rows& rows,
                                std::span<const double> numbers) {
  const std::vector<double> hyperparameters = HyperparametersOf(program);
  KernelTiles<Number> tiles(program, hyperparameters, rows, rows);
  const TileOperations<Number>& operations = FindTileOperations<Number>();
  const std::vector<Number> padded = Padded<Number>(numbers, rows.count());
  std::vector<Number> sums = Padded<Number>({}, rows.count());
  for (size_t row = 0; row < rows.count(); row += TileShape::kLeft) {
    // The squares on the diagonal are evaluated whole. Any other tile stands for its mirror image.
    for (size_t column = 0; column <= row; column += TileShape::kRight) {
      const bool is_on_diagonal = row < column + TileShape::kRight;
      operations.add_products(tiles.Evaluate(row, column), {&padded[row], &padded[column]},
                              {&sums[row], is_on_diagonal ? nullptr : &sums[column]});
    }
  }
  sums.resize(rows.count());
  return {sums.begin(), sums.end()};
}

}  // namespace

// An entry's error is about 1e-7 of the diagonal, and an eigenvalue's some tens of times that. A
// float cannot tell all rows apart by their fingerprints.
Digits DigitsFor(const Program& program, double largest, double noise) {
  constexpr double kMostRatio = 2e4;
  return largest <= kMostRatio * noise && !Mentions(program, Op::kSame) ? Digits::kFloat
                                                                        : Digits::kDouble;
}

SymmetricMatrix Gram(const Program& program, std::span<const double> hyperparameters,
                     const Rows& rows, Digits digits) {
  return (digits == Digits::kFloat ? GramIn<float> : GramIn<double>)(program, hyperparameters,
                                                                     rows);
}

RoughGram GramBesideNoise(const Program& program, std::span<const double> hyperparameters,
                          const Rows& rows, double noise) {
  if (DigitsFor(program, 1, noise) == Digits::kFloat) {
    SymmetricMatrix matrix = GramIn<float>(program, hyperparameters, rows);
    const auto suits = [&](uint32_t row) {
      return DigitsFor({}, matrix.at(row, row), noise) == Digits::kFloat;
    };
    if (std::ranges::all_of(IndicesIn({0, rows.count()}), suits))
      return {std::move(matrix), Digits::kFloat};
  }
  return {GramIn<double>(program, hyperparameters, rows), Digits::kDouble};
}

std::vector<double> GramGradient(const Program& program, std::span<const double> hyperparameters,
                                 const Rows& rows, const SymmetricMatrix& adjoint, Digits digits) {
  return (digits == Digits::kFloat
              ? GramGradientIn<float>
              : GramGradientIn<double>)(program, hyperparameters, rows, adjoint);
}

GramProducts MultiplyGram(const Program& program, const Rows& left, const Rows& right,
                          std::span<const double> left_numbers,
                          std::span<const double> right_numbers, Digits digits) {
  return (digits == Digits::kFloat
              ? MultiplyGramIn<float>
              : MultiplyGramIn<double>)(program, left, right, left_numbers, right_numbers);
}

std::vector<double> GramTimes(const Program& program, const Rows& rows,
                              std::span<const double> numbers, Digits digits) {
  return (digits == Digits::kFloat ? GramTimesIn<float> : GramTimesIn<double>)(program, rows,
                                                                               numbers);
}

void ForEachGramRow(const Program& program, std::span<const double> hyperparameters,
                    const Rows& queries, const Rows& references, const RowSink& sink,
                    Succession succession) {
  KernelTiles<double> tiles = KernelTiles<double>(program, hyperparameters, references, references)
                                  .WithLeft(queries, succession);
  std::vector values(TileShape::kLeft, std::vector<double>(references.count()));
  for (const Range& left : Blocks({0, queries.count()}, TileShape::kLeft)) {
    for (const Range& right : Blocks({0, references.count()}, TileShape::kRight)) {
      const TileOf<double>& tile = tiles.Evaluate(left.begin, right.begin);
      for (size_t query = 0; query < left.size(); ++query) {
        std::copy_n(&tile[TileShape::Index(query, 0)], right.size(), &values[query][right.begin]);
      }
    }
    for (size_t query = 0; query < left.size(); ++query) sink(left.begin + query, values[query]);
  }
}

std::vector<double> GramDiagonal(const Program& program, std::span<const double> hyperparameters,
                                 const Rows& rows) {
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): a copy has no noise in common.
  const Rows queries = rows;
  return DiagonalOf({program, hyperparameters, queries, rows}, rows.count());
}

std::vector<double> GramDiagonalWithNoise(const Program& program,
                                          std::span<const double> hyperparameters,
                                          const Rows& rows) {
  return DiagonalOf({program, hyperparameters, rows, rows}, rows.count());
}

}  // namespace kgp
