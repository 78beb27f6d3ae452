// Arrays of vectors that stay in registers.

// Highway includes this once for each instruction set, and flips the toggle each time.
#if defined(KGP_VECTOR_ARRAYS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef KGP_VECTOR_ARRAYS_INL_H
#undef KGP_VECTOR_ARRAYS_INL_H
#else
#define KGP_VECTOR_ARRAYS_INL_H
#endif

#include <array>
#include <cstddef>
#include <utility>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kgp::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <typename Tag, size_t... kPlaces>
HWY_INLINE auto ZeroVectors(Tag tag, std::index_sequence<kPlaces...> /*places*/) {
  return std::array{(static_cast<void>(kPlaces), hn::Zero(tag))...};
}

// Empty braces do not zero a NEON vector, and std::array::fill makes GCC keep the array in memory.
template <size_t kCount, typename Tag>
HWY_INLINE std::array<hn::Vec<Tag>, kCount> ZeroVectors(Tag tag) {
  return ZeroVectors(tag, std::make_index_sequence<kCount>());
}

}  // namespace kgp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
