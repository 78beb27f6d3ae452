// Whole matrices of a predictor's kernel or distance. `hyperparameters` stand in for the program's
// own, and all rows have ranks.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "common/data/rows.h"
#include "common/expr/program.h"
#include "common/kernel/succession.h"
#include "common/linalg/cholesky.h"

namespace kgp {

// A solver raises the diagonal by this fraction of itself, and GramGradient counts that. On a
// target with no noise, tuning would otherwise settle where only luck factorises the matrix.
inline constexpr double kJitter = 1e-10;

// What the kernel is evaluated in. Floats take about half the time.
enum class Digits : uint8_t { kDouble, kFloat };

// Floats, if their rounding is lost in this much noise on a matrix whose diagonal reaches
// `largest`.
Digits DigitsFor(const Program& program, double largest, double noise);

// Its value for every two rows.
SymmetricMatrix Gram(const Program& program, std::span<const double> hyperparameters,
                     const Rows& rows, Digits digits = Digits::kDouble);

// The same in the fewest digits that suit this much noise.
struct RoughGram {
  SymmetricMatrix matrix;
  Digits digits;
};
RoughGram GramBesideNoise(const Program& program, std::span<const double> hyperparameters,
                          const Rows& rows, double noise);

// The derivative, by each constant, of the sum over the whole matrix of adjoint times Gram.
// A scale or a gain of zero switches its part off, and gets a derivative of zero.
std::vector<double> GramGradient(const Program& program, std::span<const double> hyperparameters,
                                 const Rows& rows, const SymmetricMatrix& adjoint,
                                 Digits digits = Digits::kDouble);

// Takes a query's number, and a value for each reference row, which it may overwrite.
using RowSink = std::function<void(size_t, std::span<double>)>;

// The values between each query and the reference rows, query by query.
void ForEachGramRow(const Program& program, std::span<const double> hyperparameters,
                    const Rows& queries, const Rows& references, const RowSink& sink,
                    Succession succession = Succession::kUnrelated);

// The value between each row and a query that equals it, and so without `noise`.
std::vector<double> GramDiagonal(const Program& program, std::span<const double> hyperparameters,
                                 const Rows& rows);

// The diagonal of Gram, which has it.
std::vector<double> GramDiagonalWithNoise(const Program& program,
                                          std::span<const double> hyperparameters,
                                          const Rows& rows);

// A matrix times a vector, and its transpose times another.
struct GramProducts {
  std::vector<double> left;
  std::vector<double> right;
};

// Of the values between two sets of rows. With no left numbers, there is no right product.
GramProducts MultiplyGram(const Program& program, const Rows& left, const Rows& right,
                          std::span<const double> left_numbers,
                          std::span<const double> right_numbers, Digits digits = Digits::kDouble);

// Gram times the numbers, without the memory for it.
std::vector<double> GramTimes(const Program& program, const Rows& rows,
                              std::span<const double> numbers, Digits digits = Digits::kDouble);

}  // namespace kgp
