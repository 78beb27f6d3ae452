// The graph's operators as C++. Arithmetic on plain numbers is done at once, and adds no step.
#pragma once

#include <cstdint>
#include <vector>

#include "client/export/graph.h"

namespace kgp::graph {

Tensor operator+(Tensor a, Tensor b);
Tensor operator-(Tensor a, Tensor b);
Tensor operator*(Tensor a, Tensor b);
Tensor operator/(Tensor a, Tensor b);
Tensor operator-(Tensor a);
Tensor Pow(Tensor a, Tensor b);
// NaN if either is.
Tensor Min(Tensor a, Tensor b);
Tensor Max(Tensor a, Tensor b);
Tensor Abs(Tensor a);
Tensor Sign(Tensor a);
Tensor Floor(Tensor a);
Tensor Sqrt(Tensor a);
Tensor Exp(Tensor a);
Tensor Log(Tensor a);
Tensor Tanh(Tensor a);
Tensor Sin(Tensor a);
// The nearest 32-bit float.
Tensor AsFloat(Tensor a);

// Conditions.
Tensor Equal(Tensor a, Tensor b);
Tensor operator<(Tensor a, Tensor b);
Tensor operator<=(Tensor a, Tensor b);
Tensor And(Tensor a, Tensor b);
Tensor Or(Tensor a, Tensor b);
Tensor Not(Tensor a);
Tensor Where(Tensor condition, Tensor a, Tensor b);

// From a condition or a place to a number, and from a whole number to a place.
Tensor AsNumber(Tensor a);
Tensor AsPlace(Tensor a);

inline Tensor Ceil(Tensor a) { return -Floor(-a); }
inline Tensor Square(Tensor a) { return a * a; }
inline Tensor Clamp(Tensor a, Tensor least, Tensor most) { return Min(Max(a, least), most); }
inline Tensor IsNan(Tensor a) { return Not(Equal(a, a)); }
Tensor IsFinite(Tensor a);

// The rest take no plain numbers. An axis below zero counts from the last.

// Neither may come straight from Transpose: ONNX Runtime would fuse the two into an operator that
// it has only for floats.
Tensor MatMul(Tensor a, Tensor b);
Tensor Sum(Tensor a, int64_t axis);
Tensor Least(Tensor a, int64_t axis);
Tensor Greatest(Tensor a, int64_t axis);
Tensor PlacesOfLeast(Tensor a, int64_t axis, int64_t count);

// As NumPy's take and take_along_axis.
Tensor Take(Tensor a, Tensor places, int64_t axis);
Tensor TakeAlong(Tensor a, Tensor places, int64_t axis);
// One place, whose axis stays.
Tensor Pick(Tensor a, size_t place, int64_t axis);

Tensor Concat(const std::vector<Tensor>& parts, int64_t axis);
Tensor WithAxis(Tensor a, int64_t place);
Tensor Transpose(Tensor a, const Shape& order);
Tensor Reshape(Tensor a, const Shape& shape);

}  // namespace kgp::graph
