// The vector forms of pairings and bends, in floats or in doubles.

// Highway includes this once for each instruction set, and flips the toggle each time.
#if defined(KGP_KERNEL_FORMS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef KGP_KERNEL_FORMS_INL_H
#undef KGP_KERNEL_FORMS_INL_H
#else
#define KGP_KERNEL_FORMS_INL_H
#endif

#include <limits>

// clang-format off
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

#include "common/program/primitives.h"

HWY_BEFORE_NAMESPACE();
namespace kgp::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <Op kOp, typename Tag>
HWY_INLINE hn::Vec<Tag> Pairing(Tag tag, hn::Vec<Tag> left, hn::Vec<Tag> right) {
  if (kOp == Op::kDot) return hn::Mul(left, right);
  if (kOp == Op::kSame) return hn::IfThenElseZero(hn::Eq(left, right), hn::Set(tag, 1));
  const hn::Vec<Tag> difference = hn::Sub(left, right);
  return kOp == Op::kGap ? hn::Abs(difference) : hn::Mul(difference, difference);
}

template <typename Tag>
HWY_INLINE hn::Vec<Tag> Power(Tag tag, hn::Vec<Tag> base, double exponent) {
  hn::Vec<Tag> product = hn::Set(tag, 1);
  for (auto left = static_cast<int>(exponent); left > 0; --left) product = hn::Mul(product, base);
  return product;
}

// Distances and constants are never negative, which keeps Highway's functions within their ranges.
// No form subtracts near equals: the lost digits would cost a Gram matrix its definiteness.
template <typename Tag>
HWY_INLINE hn::Vec<Tag> Bend(Tag tag, Op op, double constant, hn::Vec<Tag> t) {
  using Number = hn::TFromD<Tag>;
  if (op == Op::kDecay) return hn::Exp(tag, hn::Neg(t));
  const hn::Vec<Tag> c = hn::Set(tag, static_cast<Number>(constant));
  if (op == Op::kRoot) {
    const hn::Vec<Tag> sum = hn::Add(hn::Sqrt(hn::MulAdd(c, c, t)), c);
    return hn::Div(t, hn::Max(sum, hn::Set(tag, std::numeric_limits<Number>::min())));
  }
  if (op == Op::kLog1p) return hn::Log1p(tag, hn::Mul(c, t));
  if (op == Op::kPower) return Power(tag, t, constant);
  return hn::Neg(hn::Expm1(tag, hn::Max(hn::Neg(hn::Mul(c, t)), hn::Set(tag, -40))));
}

}  // namespace kgp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
