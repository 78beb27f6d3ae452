// The vector form of each arithmetic primitive, compiled once for each instruction set.
//
// The elementary log and sin return finite garbage outside their ranges, so both are guarded here.
// With denormals flushed, every form holds for every float. exp is within 1 ulp of the C library's,
// log within 4, and sin within 3 or 2^-22, whichever is more. The rest are exact.
#if defined(KGP_VECTOR_PRIMITIVES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef KGP_VECTOR_PRIMITIVES_INL_H
#undef KGP_VECTOR_PRIMITIVES_INL_H
#else
#define KGP_VECTOR_PRIMITIVES_INL_H
#endif

#include <limits>

#include <hwy/highway.h>

#include "common/expr/primitives.h"
#include "common/measure/elementary-inl.h"

HWY_BEFORE_NAMESPACE();
namespace kgp::HWY_NAMESPACE {

template <Op kOp>
struct Form {};

HWY_INLINE Floats Apply(Form<Op::kAdd>, Floats u, Floats v) { return hn::Add(u, v); }

HWY_INLINE Floats Apply(Form<Op::kSub>, Floats u, Floats v) { return hn::Sub(u, v); }

HWY_INLINE Floats Apply(Form<Op::kMul>, Floats u, Floats v) { return hn::Mul(u, v); }

HWY_INLINE Floats Apply(Form<Op::kAbsDiff>, Floats u, Floats v) { return hn::Abs(hn::Sub(u, v)); }

HWY_INLINE Floats Apply(Form<Op::kSqrDiff>, Floats u, Floats v) {
  const Floats difference = hn::Sub(u, v);
  return hn::Mul(difference, difference);
}

HWY_INLINE Floats Apply(Form<Op::kExp>, Floats u) { return Exp(u); }

HWY_INLINE Floats Apply(Form<Op::kLog>, Floats u) {
  const Floats size = hn::Abs(u);
  const auto is_finite = hn::Lt(size, Splat(std::numeric_limits<float>::infinity()));
  const Floats log = hn::IfThenElse(is_finite, PositiveLog(size), size);
  return hn::IfThenZeroElse(hn::Eq(size, Splat(0)), log);
}

HWY_INLINE Floats Apply(Form<Op::kSqrt>, Floats u) { return hn::Sqrt(hn::Abs(u)); }

HWY_INLINE Floats Apply(Form<Op::kSin>, Floats u) {
  const auto is_in_range = hn::Le(hn::Abs(u), Splat(kSinLimit));
  return hn::IfThenElse(is_in_range, RangedSin(u), Splat(std::numeric_limits<float>::quiet_NaN()));
}

HWY_INLINE Floats Apply(Form<Op::kGe>, Floats u, Floats v) {
  return hn::IfThenElseZero(hn::Ge(u, v), Splat(1));
}

HWY_INLINE Floats Apply(Form<Op::kLt>, Floats u, Floats v) {
  return hn::IfThenElseZero(hn::Lt(u, v), Splat(1));
}

}  // namespace kgp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
