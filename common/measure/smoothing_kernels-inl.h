// The vector form of each smoothing kernel, compiled once for each instruction set. Constant
// factors are left out, since an average cancels them.
#if defined(KGP_SMOOTHING_KERNELS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef KGP_SMOOTHING_KERNELS_INL_H
#undef KGP_SMOOTHING_KERNELS_INL_H
#else
#define KGP_SMOOTHING_KERNELS_INL_H
#endif

#include <numbers>

#include "common/measure/vector_primitives-inl.h"

HWY_BEFORE_NAMESPACE();
namespace kgp::HWY_NAMESPACE {

// Gives the weight at a distance d = |t|, over e^LogScale(nearest). The two kernels with tails
// scale by the nearest row's distance, which is finite, so that their weights cannot all underflow.
template <Op kKernel>
class Weigher {
 public:
  explicit Weigher(Floats nearest)
      : nearest_(nearest), nearest_decay_(ExpOfNegative(hn::Neg(nearest))) {}

  static double LogScale(double nearest) {
    if constexpr (kKernel == Op::kLogistic) return -nearest;
    return kKernel == Op::kGaussian ? -nearest * nearest / 2 : 0;
  }

  HWY_INLINE Floats operator()(Floats distance) const { return Finish(Begin(distance)); }

  // The two halves, for a loop each. In one, the processor cannot see far enough to overlap turns.
  HWY_INLINE Floats Finish(Floats begun) const {
    if constexpr (kKernel != Op::kLogistic) return begun;
    // e^(nearest - d) / (1 + e^-d)^2.
    const Floats root = hn::MulAdd(begun, nearest_decay_, Splat(1));
    return hn::Div(begun, hn::Mul(root, root));
  }

  HWY_INLINE Floats Begin(Floats distance) const {
    if constexpr (kKernel == Op::kLogistic) {
      return ExpOfNegative(hn::Sub(nearest_, distance));
    } else if constexpr (kKernel == Op::kGaussian) {
      // Halved first, so that the sum does not overflow.
      const Floats middle = hn::Add(hn::Mul(nearest_, Splat(0.5)), hn::Mul(distance, Splat(0.5)));
      return ExpOfNegative(hn::Mul(hn::Sub(nearest_, distance), middle));
    } else {
      return Compact(hn::Min(distance, Splat(1)));
    }
  }

 private:
  // Each is exactly 0 at u = 1.
  static HWY_INLINE Floats Compact(Floats u) {
    const Floats gap = hn::Sub(Splat(1), u);
    const Floats parabola = hn::Mul(gap, hn::Add(Splat(1), u));
    const auto cube = [](Floats base) HWY_ATTR { return hn::Mul(base, hn::Mul(base, base)); };
    if constexpr (kKernel == Op::kTriangular) return gap;
    if constexpr (kKernel == Op::kEpanechnikov) return parabola;
    if constexpr (kKernel == Op::kBiweight) return hn::Mul(parabola, parabola);
    if constexpr (kKernel == Op::kTriweight) return cube(parabola);
    if constexpr (kKernel == Op::kTricube) return cube(hn::Sub(Splat(1), cube(u)));
    static_assert(SignatureOf(kKernel) == kHead);
    return RangedSin(hn::Mul(gap, Splat(std::numbers::pi_v<float> / 2)));
  }

  Floats nearest_;
  Floats nearest_decay_;
};

}  // namespace kgp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
