#include "client/export/operations.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace kgp::graph {
namespace {

// At least one argument has a graph.
Tensor Applied(Operator op, const std::vector<Tensor>& arguments, Shape settings = {}) {
  return std::ranges::find(arguments, false, &Tensor::is_plain)
      ->graph()
      .Apply(op, arguments, std::move(settings));
}

// `plain` is the result if every argument is a plain number.
Tensor Folded(Operator op, const std::vector<Tensor>& arguments, double plain) {
  return std::ranges::all_of(arguments, &Tensor::is_plain) ? plain : Applied(op, arguments);
}

Tensor CastTo(Element element, Tensor a) {
  return Applied(Operator::kCast, {a}, {static_cast<int64_t>(element)});
}

// ONNX Runtime drops the addition or subtraction of such a number, which it takes for 0. It keeps a
// subtraction from one.
bool IsZeroAsFloat(Tensor a) { return a.is_plain() && static_cast<float>(a.number()) == 0; }

}  // namespace

Tensor operator+(Tensor a, Tensor b) {
  if (a.Is(0) || b.Is(0)) return a.Is(0) ? b : a;
  if (IsZeroAsFloat(b)) std::swap(a, b);
  if (IsZeroAsFloat(a) && !b.is_plain()) return a - (-b);
  return Folded(Operator::kAdd, {a, b}, a.number() + b.number());
}

Tensor operator-(Tensor a, Tensor b) {
  if (b.Is(0)) return a;
  if (IsZeroAsFloat(b) && !a.is_plain()) return -Applied(Operator::kSub, {b, a});
  return Folded(Operator::kSub, {a, b}, a.number() - b.number());
}

Tensor operator*(Tensor a, Tensor b) {
  if (a.Is(1) || b.Is(1)) return a.Is(1) ? b : a;
  return Folded(Operator::kMul, {a, b}, a.number() * b.number());
}

Tensor operator/(Tensor a, Tensor b) {
  if (a.is_plain() && b.is_plain()) return a.number() / b.number();
  return b.Is(1) ? a : Applied(Operator::kDiv, {a, b});
}

Tensor operator-(Tensor a) { return Folded(Operator::kNeg, {a}, -a.number()); }

Tensor Pow(Tensor a, Tensor b) {
  return Folded(Operator::kPow, {a, b}, std::pow(a.number(), b.number()));
}

Tensor Min(Tensor a, Tensor b) {
  if (b.Is(HUGE_VAL)) return a;
  return Folded(Operator::kMin, {a, b},
                std::isnan(b.number()) ? NAN : std::min(a.number(), b.number()));
}

Tensor Max(Tensor a, Tensor b) {
  if (b.Is(-HUGE_VAL)) return a;
  return Folded(Operator::kMax, {a, b},
                std::isnan(b.number()) ? NAN : std::max(a.number(), b.number()));
}

Tensor Abs(Tensor a) { return Folded(Operator::kAbs, {a}, std::abs(a.number())); }

Tensor Sign(Tensor a) {
  return Folded(Operator::kSign, {a}, a.Is(0) ? 0 : std::copysign(1.0, a.number()));
}

Tensor Floor(Tensor a) { return Folded(Operator::kFloor, {a}, std::floor(a.number())); }
Tensor Sqrt(Tensor a) { return Folded(Operator::kSqrt, {a}, std::sqrt(a.number())); }
Tensor Exp(Tensor a) { return Folded(Operator::kExp, {a}, std::exp(a.number())); }
Tensor Log(Tensor a) { return Folded(Operator::kLog, {a}, std::log(a.number())); }
Tensor Tanh(Tensor a) { return Folded(Operator::kTanh, {a}, std::tanh(a.number())); }
Tensor Sin(Tensor a) { return Folded(Operator::kSin, {a}, std::sin(a.number())); }

Tensor AsFloat(Tensor a) {
  return a.is_plain() ? static_cast<float>(a.number()) : AsNumber(CastTo(Element::kFloat, a));
}

Tensor Equal(Tensor a, Tensor b) {
  return Folded(Operator::kEqual, {a, b}, a.number() == b.number() ? 1 : 0);
}

Tensor operator<(Tensor a, Tensor b) {
  return Folded(Operator::kLess, {a, b}, a.number() < b.number() ? 1 : 0);
}

Tensor operator<=(Tensor a, Tensor b) {
  return Folded(Operator::kLessOrEqual, {a, b}, a.number() <= b.number() ? 1 : 0);
}

Tensor And(Tensor a, Tensor b) {
  if (b.is_plain()) std::swap(a, b);
  if (a.is_plain()) return a.Is(0) ? a : b;
  return a.step() == b.step() ? a : Applied(Operator::kAnd, {a, b});
}

Tensor Or(Tensor a, Tensor b) {
  if (b.is_plain()) std::swap(a, b);
  if (a.is_plain()) return a.Is(0) ? b : a;
  return Applied(Operator::kOr, {a, b});
}

Tensor Not(Tensor a) { return Folded(Operator::kNot, {a}, 1 - a.number()); }

Tensor Where(Tensor condition, Tensor a, Tensor b) {
  if (condition.is_plain()) return condition.Is(0) ? b : a;
  if (b.is_plain() && a.Is(b.number())) return a;
  return Applied(Operator::kWhere, {condition, a, b});
}

Tensor AsNumber(Tensor a) { return a.is_plain() ? a : CastTo(Element::kDouble, a); }
Tensor AsPlace(Tensor a) { return CastTo(Element::kInt64, a); }
Tensor IsFinite(Tensor a) { return Abs(a) < HUGE_VAL; }

Tensor MatMul(Tensor a, Tensor b) { return Applied(Operator::kMatMul, {a, b}); }
Tensor Sum(Tensor a, int64_t axis) { return Applied(Operator::kReduceSum, {a}, {axis}); }
Tensor Least(Tensor a, int64_t axis) { return Applied(Operator::kReduceMin, {a}, {axis}); }
Tensor Greatest(Tensor a, int64_t axis) { return Applied(Operator::kReduceMax, {a}, {axis}); }

Tensor PlacesOfLeast(Tensor a, int64_t axis, int64_t count) {
  return Applied(Operator::kTopK, {a}, {axis, count});
}

Tensor Take(Tensor a, Tensor places, int64_t axis) {
  return Applied(Operator::kGather, {a, places}, {axis});
}

Tensor TakeAlong(Tensor a, Tensor places, int64_t axis) {
  return Applied(Operator::kGatherElements, {a, places}, {axis});
}

Tensor Pick(Tensor a, size_t place, int64_t axis) {
  return Take(a, a.graph().Places(std::array{static_cast<uint32_t>(place)}), axis);
}

Tensor Concat(const std::vector<Tensor>& parts, int64_t axis) {
  return parts.size() == 1 ? parts.front() : Applied(Operator::kConcat, parts, {axis});
}

Tensor WithAxis(Tensor a, int64_t place) { return Applied(Operator::kUnsqueeze, {a}, {place}); }
Tensor Transpose(Tensor a, const Shape& order) { return Applied(Operator::kTranspose, {a}, order); }
Tensor Reshape(Tensor a, const Shape& shape) { return Applied(Operator::kReshape, {a}, shape); }

}  // namespace kgp::graph
