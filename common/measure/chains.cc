#include "common/measure/chains.h"

#include <array>
#include <utility>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "common/measure/chains.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include "common/linalg/vector_arrays-inl.h"
#include "common/measure/vector_primitives-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace kgp::HWY_NAMESPACE {
namespace {

using Action = Link::Action;

constexpr bool kIsWidest = HWY_TARGET <= HWY_AVX3;
// Half of the registers. The others are for a primitive's constants and temporaries.
constexpr size_t kMostVectors = kIsWidest ? 16 : 8;
constexpr size_t kWidth = hn::MaxLanes(FloatTag());
static_assert(kChainLanes % (kMostVectors * kWidth) == 0);

template <Action kAction, Op kOp, bool kIsScalar, size_t kPlace>
HWY_INLINE void Act(Floats& value, float* operand, Floats scalar) {
  if constexpr (kAction == Action::kStore) {
    hn::Store(value, FloatTag(), operand);
  } else if constexpr (kOp == Op::kSqrt && kIsWidest && kPlace % 3 != 0) {
    // The divider is slow, so the multipliers take a share while it works.
    value = SqrtBesideDivider(value);
  } else if constexpr (SignatureOf(kOp).arity == 1) {
    value = Apply(Form<kOp>(), value);
  } else {
    const Floats other = kIsScalar ? scalar : hn::Load(FloatTag(), operand);
    if constexpr (kAction == Action::kLoad) value = other;
    if constexpr (kAction == Action::kApply) value = Apply(Form<kOp>(), value, other);
    if constexpr (kAction == Action::kApplySwapped) value = Apply(Form<kOp>(), other, value);
  }
}

// What one link works on.
template <size_t kVectors>
struct Target {
  // Only ever indexed by constants, which lets the compiler keep it in registers.
  std::array<Floats, kVectors>& block;
  float* operand;
  size_t first_lane;
};

template <Action kAction, Op kOp, bool kIsScalar, size_t... kPlaces>
HWY_INLINE void ActOnAll(const Target<sizeof...(kPlaces)>& target,
                         std::index_sequence<kPlaces...>) {
  const Floats scalar = Splat(kIsScalar ? *target.operand : 0);
  float* const first = target.operand + (kIsScalar ? 0 : target.first_lane);
  (Act<kAction, kOp, kIsScalar, kPlaces>(target.block[kPlaces],
                                         first + (kIsScalar ? 0 : kPlaces * kWidth), scalar),
   ...);
}

struct Kind {
  Action action;
  Op op;
  bool is_scalar;
};

// Every link that a chain may have, and their number.
constexpr auto kKinds = [] {
  std::array<Kind, 4 * kPrimitives.size()> kinds{};
  size_t count = 0;
  kinds[count++] = {Action::kStore, Op::kConstant, false};
  for (const bool is_scalar : {false, true}) {
    kinds[count++] = {Action::kLoad, Op::kConstant, is_scalar};
    for (const Primitive& primitive : kPrimitives) {
      if (!IsArithmetic(primitive.op) && !IsComparison(primitive.op)) continue;
      const bool is_binary = primitive.signature.arity == 2;
      if (is_binary || !is_scalar) kinds[count++] = {Action::kApply, primitive.op, is_scalar};
      if (is_binary && !primitive.commutes)
        kinds[count++] = {Action::kApplySwapped, primitive.op, is_scalar};
    }
  }
  return std::pair(kinds, count);
}();

template <size_t kIndex, size_t kVectors>
HWY_INLINE bool TryKind(uint32_t code, const Target<kVectors>& target) {
  constexpr Kind kKind = kKinds.first[kIndex];
  if (code != Link::CodeOf(kKind.action, kKind.op, kKind.is_scalar)) return false;
  ActOnAll<kKind.action, kKind.op, kKind.is_scalar>(target, std::make_index_sequence<kVectors>());
  return true;
}

// The compiler makes one jump of these comparisons.
template <size_t kVectors, size_t... kIndices>
HWY_INLINE void RunLink(uint32_t code, const Target<kVectors>& target,
                        std::index_sequence<kIndices...>) {
  static_cast<void>((TryKind<kIndices>(code, target) || ...));
}

template <size_t kVectors>
HWY_NOINLINE void RunBlock(std::span<const Link> links, float* scratch, size_t queries,
                           size_t lane) {
  std::array<Floats, kVectors> block = ZeroVectors<kVectors>(FloatTag());
  for (size_t query = 0; query < queries; ++query) {
    for (const Link& link : links) {
      float* operand = scratch + link.offset + (query * link.query_stride);
      RunLink(link.code, Target<kVectors>{block, operand, lane},
              std::make_index_sequence<kKinds.second>());
    }
  }
}

void RunChain(std::span<const Link> links, float* scratch, size_t queries, size_t lanes) {
  for (size_t lane = 0; lane < lanes; lane += kMostVectors * kWidth) {
    auto* run = RunBlock<kMostVectors>;
    // Where a block is a whole tile, a table's last one would be much padding.
    if constexpr (kIsWidest) {
      if (lanes - lane <= 14 * kWidth) run = RunBlock<14>;
      if (lanes - lane <= 11 * kWidth) run = RunBlock<11>;
      if (lanes - lane <= 8 * kWidth) run = RunBlock<8>;
    }
    run(links, scratch, queries, lane);
  }
}

ChainKernel OwnChainKernel() { return RunChain; }

}  // namespace
}  // namespace kgp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kgp {

HWY_EXPORT(OwnChainKernel);

ChainKernel FindChainKernel() { return HWY_DYNAMIC_DISPATCH(OwnChainKernel)(); }

}  // namespace kgp
#endif
