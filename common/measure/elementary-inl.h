// exp, log and sin for floats. A saved measure needs the very bits that it was evolved with, so
// they are spelled out here, where no release of Highway can change them. The coefficients are
// SLEEF's for exp and sin, and FreeBSD's for log. Denormals must be flushed.

// Highway includes this once for each instruction set, and flips the toggle each time.
#if defined(KGP_ELEMENTARY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef KGP_ELEMENTARY_INL_H
#undef KGP_ELEMENTARY_INL_H
#else
#define KGP_ELEMENTARY_INL_H
#endif

#include <cstdint>
#include <numbers>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kgp::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::ScalableTag<float>;
using Floats = hn::Vec<FloatTag>;
using IntegerTag = hn::RebindToSigned<FloatTag>;
using Integers = hn::Vec<IntegerTag>;

constexpr int kMantissaBits = 23;
constexpr int32_t kExponentBias = 127;

HWY_INLINE Floats Splat(float value) { return hn::Set(FloatTag(), value); }

// Truncated gives some number where no integer fits. Given a NaN, Larger and Smaller give `v`.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
// Highway's conversion spends five more instructions on what does not fit.
#if HWY_TARGET <= HWY_AVX3
HWY_INLINE Integers Truncated(Floats u) { return {_mm512_maskz_cvttps_epi32(0xFFFF, u.raw)}; }
#else
HWY_INLINE Integers Truncated(Floats u) { return {_mm256_cvttps_epi32(u.raw)}; }
#endif
HWY_INLINE Floats Larger(Floats u, Floats v) { return hn::Max(u, v); }
HWY_INLINE Floats Smaller(Floats u, Floats v) { return hn::Min(u, v); }
#else
HWY_INLINE Integers Truncated(Floats u) {
  return hn::ConvertTo(IntegerTag(), hn::IfThenElseZero(hn::Lt(hn::Abs(u), Splat(0x1p30F)), u));
}
HWY_INLINE Floats Larger(Floats u, Floats v) { return hn::IfThenElse(hn::Gt(u, v), u, v); }
HWY_INLINE Floats Smaller(Floats u, Floats v) { return hn::IfThenElse(hn::Lt(u, v), u, v); }
#endif

HWY_INLINE Floats TimesTwoTo(Floats u, Integers power) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return {_mm512_maskz_scalef_ps(0xFFFF, u.raw, hn::ConvertTo(FloatTag(), power).raw)};
#else
  // In two halves, since the whole power may not be a float.
  const Integers half = hn::ShiftRight<1>(power);
  for (const Integers part : {half, hn::Sub(power, half)}) {
    const Integers exponent = hn::Add(part, hn::Set(IntegerTag(), kExponentBias));
    u = hn::Mul(u, hn::BitCast(FloatTag(), hn::ShiftLeft<kMantissaBits>(exponent)));
  }
  return u;
#endif
}

// constant + slope * u. A polynomial of such pairs has shorter chains of steps than Horner's form.
HWY_INLINE Floats Line(Floats u, float constant, float slope) {
  return hn::MulAdd(Splat(slope), u, Splat(constant));
}

// u - count * period. The period comes in parts, so that the larger products are exact.
template <typename... Parts>
HWY_INLINE Floats Remainder(Floats u, Integers count, Parts... period) {
  const Floats times = hn::ConvertTo(FloatTag(), count);
  ((u = hn::MulAdd(times, Splat(-period), u)), ...);
  return u;
}

// NOLINTBEGIN(modernize-use-std-numbers): the leading parts of log(2) and pi are not those numbers.

// `half` is 0.5, with u's sign.
HWY_INLINE Floats ExpInRange(Floats u, Floats half) {
  const Integers twos = Truncated(hn::MulAdd(u, Splat(std::numbers::log2e_v<float>), half));
  const Floats rest = Remainder(u, twos, 0.693145752F, 1.42860677e-6F);
  const Floats square = hn::Mul(rest, rest);
  Floats tail = Line(rest, 0.5F, 0.166666672F);
  tail = hn::MulAdd(square, Line(rest, 0.0416664854F, 0.00833336078F), tail);
  tail = hn::MulAdd(hn::Mul(square, square), Line(rest, 0.00139304355F, 0.000198527618F), tail);
  return TimesTwoTo(hn::Add(hn::MulAdd(tail, square, rest), Splat(1)), twos);
}

// For every float: exp(89) already overflows, and exp(-104) underflows.
HWY_INLINE Floats Exp(Floats u) {
  return ExpInRange(Larger(Splat(-104), Smaller(Splat(89), u)), hn::CopySignToAbs(Splat(0.5), u));
}

// It takes zero too, and gives 0 for a NaN.
HWY_INLINE Floats ExpOfNegative(Floats u) {
  return ExpInRange(Larger(u, Splat(-104)), Splat(-0.5));
}

// For positive and finite floats.
HWY_INLINE Floats PositiveLog(Floats u) {
  // u is 2^twos * (1 + excess), where the last factor lies between sqrt(1/2) and sqrt(2).
  const Integers root_of_half = hn::Set(IntegerTag(), 0x3F3504F3);
  const Integers above = hn::Sub(hn::BitCast(IntegerTag(), u), root_of_half);
  const Floats twos = hn::ConvertTo(FloatTag(), hn::ShiftRight<kMantissaBits>(above));
  const Integers mantissa = hn::And(above, hn::Set(IntegerTag(), (1 << kMantissaBits) - 1));
  const Floats factor = hn::BitCast(FloatTag(), hn::Add(mantissa, root_of_half));
  const Floats excess = hn::Sub(factor, Splat(1));
  // log(1 + excess) is 2 atanh(ratio), which is excess - ratio * (excess - series).
  const Floats ratio = hn::Div(excess, hn::Add(factor, Splat(1)));
  const Floats square = hn::Mul(ratio, ratio);
  const Floats fourth = hn::Mul(square, square);
  const Floats series = hn::MulAdd(Line(fourth, 0.66666662693F, 0.28498786688F), square,
                                   hn::Mul(Line(fourth, 0.40000972152F, 0.24279078841F), fourth));
  // log(2) comes in two parts too, and the small one goes with the small terms.
  const Floats small =
      hn::MulSub(ratio, hn::Sub(excess, series), hn::Mul(twos, Splat(9.0580006145e-6F)));
  return hn::MulSub(twos, Splat(0.69313812256F), hn::Sub(small, excess));
}

// Lanes beyond 39,000 in size get some number.
HWY_INLINE Floats RangedSin(Floats u) {
  const Floats size = hn::Abs(u);
  const Integers turns =
      Truncated(hn::MulAdd(size, Splat(std::numbers::inv_pi_v<float>), Splat(0.5)));
  const Floats sign = hn::Xor(hn::BitCast(FloatTag(), hn::ShiftLeft<31>(turns)), hn::Xor(size, u));
  const Floats rest = hn::Xor(
      Remainder(size, turns, 3.140625F, 0.000967025757F, 6.27711415e-7F, 1.21542013e-10F), sign);
  const Floats square = hn::Mul(rest, rest);
  const Floats tail =
      hn::MulAdd(hn::Mul(square, square), Line(square, -0.000198106907F, 2.60831598e-6F),
                 Line(square, -0.166666597F, 0.00833307859F));
  return hn::MulAdd(tail, hn::Mul(square, rest), rest);
}

// NOLINTEND(modernize-use-std-numbers)

// The root of |u|, rounded exactly as the divider's is, from fused multiplications alone.
HWY_INLINE Floats SqrtBesideDivider(Floats u) {
  const FloatTag tag;
  const hn::RebindToUnsigned<FloatTag> bits;
  // Otherwise the last step's remainder would be flushed.
  const Floats size = hn::Abs(u);
  const auto is_small = hn::Lt(size, Splat(0x1p-40F));
  const Floats x = hn::IfThenElse(is_small, hn::Mul(size, Splat(0x1p64F)), size);
  // Halving the exponent gives 1 / sqrt(x) to 4%. Each of Goldschmidt's steps squares that error.
  const Floats guess =
      hn::BitCast(tag, hn::Sub(hn::Set(bits, 0x5F375A86), hn::ShiftRight<1>(hn::BitCast(bits, x))));
  Floats root = hn::Mul(x, guess);
  Floats half_inverse = hn::Mul(guess, Splat(0.5));
  for (int step = 0; step < 3; ++step) {
    const Floats error = hn::NegMulAdd(root, half_inverse, Splat(0.5));
    root = hn::MulAdd(root, error, root);
    half_inverse = hn::MulAdd(half_inverse, error, half_inverse);
  }
  root = hn::MulAdd(hn::NegMulAdd(root, root, x), half_inverse, root);
  root = hn::IfThenElse(is_small, hn::Mul(root, Splat(0x1p-32F)), root);
  // Only infinity has gone wrong, to NaN.
  return Smaller(root, hn::Mul(size, Splat(0x1p64F)));
}

}  // namespace kgp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
