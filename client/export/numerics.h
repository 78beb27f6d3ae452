// What ONNX has no operator for.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "client/export/operations.h"
#include "kgp/v1/intervals.pb.h"

namespace kgp::graph {

// Both keep their digits near zero.
Tensor Log1p(Tensor a);
Tensor Expm1(Tensor a);

// Each column of [rows, curves] through its own curve.
Tensor Interpolated(Tensor values, std::span<const v1::Knots> curves);

struct Elimination {
  // Beyond the eliminated rows and columns, it holds their Schur complement.
  Tensor matrices;
  // Whether Cholesky's method would have got so far. Its last two axes have a length of 1.
  Tensor is_definite;
};

// Gaussian elimination of the first unknowns of symmetric matrices, which lie on the last two axes.
Elimination Eliminate(Tensor matrices, size_t unknowns);

inline Tensor EntryOf(Tensor matrices, size_t row, size_t column) {
  return Pick(Pick(matrices, row, -2), column, -1);
}

template <typename Field>
Tensor NumbersIn(Graph& graph, const Field& field, const Shape& shape = {}) {
  return graph.Numbers({field.data(), static_cast<size_t>(field.size())}, shape);
}

// As std::fmin(std::fmax(a, least), most): NaN gives `least`.
inline Tensor Held(Tensor a, Tensor least, Tensor most) {
  return Min(Where(least < a, a, least), most);
}

// A square matrix, with these on its diagonal.
Tensor DiagonalMatrix(Graph& graph, std::span<const double> diagonal);

}  // namespace kgp::graph
