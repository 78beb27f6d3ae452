#include "common/kernel/tile_operations.h"

#include <algorithm>
#include <span>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "common/kernel/tile_operations.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include "common/linalg/vector_arrays-inl.h"
#include "common/kernel/vector_forms-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace kgp::HWY_NAMESPACE {
namespace {

template <typename Number>
struct TileLoops {
  static constexpr hn::ScalableTag<Number> kTag{};
  static constexpr size_t kStride = hn::MaxLanes(kTag);
  using Vector = hn::Vec<hn::ScalableTag<Number>>;
  using Tile = TileOf<Number>;

  // Vectors of right rows in hand at once. Each has a sum of its own, so none waits for another.
  static constexpr size_t kAbreast = 4;
  using Strip = std::array<Vector, kAbreast>;

  static HWY_INLINE Vector All(double value) { return hn::Set(kTag, static_cast<Number>(value)); }
  static HWY_INLINE Vector At(const Tile& tile, size_t index) {
    return hn::Load(kTag, &tile[index]);
  }
  static HWY_INLINE void Put(Vector value, Tile& tile, size_t index) {
    hn::Store(value, kTag, &tile[index]);
  }
  static HWY_INLINE Number Total(Vector sums) { return hn::GetLane(hn::SumOfLanes(kTag, sums)); }

  static HWY_INLINE Strip Zeros() { return ZeroVectors<kAbreast>(kTag); }
  static HWY_INLINE Strip StripAt(const Number* first) {
    return {hn::LoadU(kTag, first), hn::LoadU(kTag, first + kStride),
            hn::LoadU(kTag, first + (2 * kStride)), hn::LoadU(kTag, first + (3 * kStride))};
  }
  static HWY_INLINE void PutStrip(const Strip& strip, Number* first) {
    for (size_t place = 0; place < kAbreast; ++place)
      hn::StoreU(strip[place], kTag, first + (place * kStride));
  }
  static HWY_INLINE Vector Folded(const Strip& strip) {
    return hn::Add(hn::Add(strip[0], strip[1]), hn::Add(strip[2], strip[3]));
  }

  static void Fill(double value, Tile& tile, size_t lefts) {
    for (size_t index = 0; index < lefts * TileShape::kRight; index += kStride)
      Put(All(value), tile, index);
  }

  // The sums of kLefts left rows and a strip of right ones stay in registers over all the terms.
  template <Op kOp, size_t kLefts>
  static HWY_INLINE void AddBlock(std::span<const KernelSum::Term> terms,
                                  const TileWarps<Number>& warps, size_t left, size_t right,
                                  Tile& total) {
    std::array<Strip, kLefts> sums{};
    for (size_t row = 0; row < kLefts; ++row)
      sums[row] = StripAt(&total[TileShape::Index(left + row, right)]);
    for (const KernelSum::Term& term : terms) {
      const Sides<const Number> column = warps.of(term.column);
      const Strip others = StripAt(column.right + right);
      for (size_t row = 0; row < kLefts; ++row) {
        const Vector own = All(column.left[left + row]);
        for (size_t place = 0; place < kAbreast; ++place) {
          sums[row][place] = hn::MulAdd(All(term.weight), Pairing<kOp>(kTag, own, others[place]),
                                        sums[row][place]);
        }
      }
    }
    for (size_t row = 0; row < kLefts; ++row)
      PutStrip(sums[row], &total[TileShape::Index(left + row, right)]);
  }

  template <Op kOp>
  static void AddPairingsOf(std::span<const KernelSum::Term> terms, const TileWarps<Number>& warps,
                            Tile& total, size_t lefts) {
    // Their warps stay in L1 from one block to the next.
    constexpr size_t kTermsAtOnce = 32;
    while (!terms.empty()) {
      const auto some = terms.first(std::min(terms.size(), kTermsAtOnce));
      for (size_t right = 0; right < TileShape::kRight; right += kAbreast * kStride) {
        for (size_t left = 0; left + 1 < lefts; left += 2)
          AddBlock<kOp, 2>(some, warps, left, right, total);
        if (lefts % 2 == 1) AddBlock<kOp, 1>(some, warps, lefts - 1, right, total);
      }
      terms = terms.subspan(some.size());
    }
  }

  static void AddPairings(const KernelSum::Pairings& pairings, const TileWarps<Number>& warps,
                          Tile& total, size_t lefts) {
    VisitForm<Role::kPairing, Role::kSame>(
        pairings.op, [&]<Op kOp>() { AddPairingsOf<kOp>(pairings.terms, warps, total, lefts); });
  }

  template <Op kOp>
  static HWY_INLINE void AddTerm(double weight, Number own, const Strip& others, Strip& sums) {
    for (size_t place = 0; place < kAbreast; ++place)
      sums[place] =
          hn::MulAdd(All(weight), Pairing<kOp>(kTag, All(own), others[place]), sums[place]);
  }

  template <Op kOp>
  static void AddStepsOf(const PairingSteps& steps, const TileWarps<Number>& warps, Tile& total,
                         size_t lefts) {
    // Only an inner product can be negative. Rounding must not make a distance so.
    constexpr bool kHasSign = RoleOf(kOp) == Role::kPairing && !FormOf(kOp).is_stationary;
    for (size_t right = 0; right < TileShape::kRight; right += kAbreast * kStride) {
      Strip sums = Zeros();
      for (size_t left = 0; left < lefts; ++left) {
        const bool is_fresh = steps.is_fresh[left];
        if (is_fresh) sums = Zeros();
        for (const KernelSum::Term& term : steps.terms[left]) {
          const Sides<const Number> column = warps.of(term.column);
          const Strip others = StripAt(column.right + right);
          if (!is_fresh) AddTerm<kOp>(-term.weight, column.left[left - 1], others, sums);
          AddTerm<kOp>(term.weight, column.left[left], others, sums);
        }
        for (size_t place = 0; place < kAbreast; ++place) {
          const size_t index = TileShape::Index(left, right + (place * kStride));
          Put(hn::Add(At(total, index), kHasSign ? sums[place] : hn::Max(sums[place], All(0))),
              total, index);
        }
      }
    }
  }

  static void AddSteps(Op op, const PairingSteps& steps, const TileWarps<Number>& warps,
                       Tile& total, size_t lefts) {
    VisitForm<Role::kPairing, Role::kSame>(
        op, [&]<Op kOp>() { AddStepsOf<kOp>(steps, warps, total, lefts); });
  }

  static void AddMultiple(double weight, const Tile& value, Tile& total, size_t lefts) {
    for (size_t index = 0; index < lefts * TileShape::kRight; index += kStride)
      Put(hn::MulAdd(All(weight), At(value, index), At(total, index)), total, index);
  }

  template <Op kOp>
  static void BendTileOf(double constant, const Tile& inner, Tile& bent, size_t lefts) {
    for (size_t index = 0; index < lefts * TileShape::kRight; index += kStride)
      Put(Bend<kOp>(kTag, constant, At(inner, index)), bent, index);
  }

  static void BendTile(const KernelSum::Part& part, const Tile& inner, Tile& bent, size_t lefts) {
    VisitForm<Role::kBend>(part.op,
                           [&]<Op kOp>() { BendTileOf<kOp>(part.constant, inner, bent, lefts); });
  }

  static void DecayOfRoot(const KernelSum::Part& root, const Tile& inner, Tile& rooted,
                          Tile& decayed, size_t lefts) {
    // The roots run a row ahead, so that no decay waits for its own.
    constexpr size_t kLead = TileShape::kRight;
    const double constant = root.constant;
    const Vector weight = All(root.weight);
    const size_t end = lefts * TileShape::kRight;
    for (size_t index = 0; index < end + kLead; index += kStride) {
      if (index < end) Put(Bend<Op::kRoot>(kTag, constant, At(inner, index)), rooted, index);
      if (index >= kLead)
        Put(Bend<Op::kDecay>(kTag, 0, hn::Mul(weight, At(rooted, index - kLead))), decayed,
            index - kLead);
    }
  }

  static void Multiply(const Tile& first, const Tile& second, Tile& product, size_t lefts) {
    for (size_t index = 0; index < lefts * TileShape::kRight; index += kStride)
      Put(hn::Mul(At(first, index), At(second, index)), product, index);
  }

  template <Op kOp>
  static double SumOfPairings(Sides<const Number> warps, const Tile& adjoint) {
    Strip sums = Zeros();
    for (size_t right = 0; right < TileShape::kRight; right += kAbreast * kStride) {
      const Strip others = StripAt(warps.right + right);
      for (size_t left = 0; left < TileShape::kLeft; ++left) {
        const Vector own = All(warps.left[left]);
        for (size_t place = 0; place < kAbreast; ++place) {
          sums[place] = hn::MulAdd(At(adjoint, TileShape::Index(left, right + (place * kStride))),
                                   Pairing<kOp>(kTag, own, others[place]), sums[place]);
        }
      }
    }
    return Total(Folded(sums));
  }

  template <Op kOp>
  static double SumWithSlopes(double weight, Sides<const Number> warps, const Tile& adjoint,
                              Sides<Number> slopes) {
    const double scale = FormOf(kOp).by_u_factor * weight;
    Strip sums = Zeros();
    auto by_left = ZeroVectors<TileShape::kLeft>(kTag);
    for (size_t right = 0; right < TileShape::kRight; right += kAbreast * kStride) {
      Strip by_right = Zeros();
      for (size_t left = 0; left < TileShape::kLeft; ++left) {
        const Vector own = All(warps.left[left]);
        const Strip others = StripAt(warps.right + right);
        Strip adjoints = StripAt(&adjoint[TileShape::Index(left, right)]);
        for (size_t place = 0; place < kAbreast; ++place) {
          const Vector other = others[place];
          const Vector slope = hn::Mul(adjoints[place], OfPair<kByU<kOp>>(kTag, own, other));
          if constexpr (kCofactor<kOp>.empty()) {
            sums[place] = hn::MulAdd(adjoints[place], Pairing<kOp>(kTag, own, other), sums[place]);
          } else {
            sums[place] = hn::MulAdd(slope, OfPair<kCofactor<kOp>>(kTag, own, other), sums[place]);
          }
          by_right[place] = FormOf(kOp).is_stationary
                                ? hn::Sub(by_right[place], slope)
                                : hn::MulAdd(adjoints[place], OfPair<kByU<kOp>>(kTag, other, own),
                                             by_right[place]);
          adjoints[place] = slope;
        }
        by_left[left] = hn::Add(by_left[left], Folded(adjoints));
      }
      const Strip before = StripAt(slopes.right + right);
      for (size_t place = 0; place < kAbreast; ++place)
        by_right[place] = hn::MulAdd(All(scale), by_right[place], before[place]);
      PutStrip(by_right, slopes.right + right);
    }
    for (size_t left = 0; left < TileShape::kLeft; ++left)
      slopes.left[left] += static_cast<Number>(scale) * Total(by_left[left]);
    return Total(Folded(sums));
  }

  static double ReversePairing(Op op, double weight, Sides<const Number> warps, const Tile& adjoint,
                               Sides<Number> slopes) {
    double sum = 0;
    if (slopes.left == nullptr) {
      VisitForm<Role::kPairing, Role::kSame>(
          op, [&]<Op kOp>() { sum = SumOfPairings<kOp>(warps, adjoint); });
    } else {
      VisitForm<Role::kPairing>(
          op, [&]<Op kOp>() { sum = SumWithSlopes<kOp>(weight, warps, adjoint, slopes); });
    }
    return sum;
  }

  template <Op kOp>
  static PartSums ReverseBendOf(const KernelSum::Part& part, const Tile& adjoint, const Tile& inner,
                                Tile& bent) {
    const Vector constant = All(part.constant);
    const Vector weight = All(part.weight);
    Strip values = Zeros();
    Strip by_constant = Zeros();
    for (size_t first = 0; first < bent.size(); first += kAbreast * kStride) {
      for (size_t place = 0; place < kAbreast; ++place) {
        const size_t index = first + (place * kStride);
        const Vector y = At(bent, index);
        const Vector outer = At(adjoint, index);
        const Operands<Vector> in{constant, At(inner, index), y, y};
        values[place] = hn::MulAdd(outer, y, values[place]);
        by_constant[place] =
            hn::MulAdd(outer, VectorValue<kByC<kOp>>(kTag, in), by_constant[place]);
        Put(hn::Mul(hn::Mul(weight, outer), VectorValue<kByU<kOp>>(kTag, in)), bent, index);
      }
    }
    return {Total(Folded(values)), Total(Folded(by_constant))};
  }

  static PartSums ReverseBend(const KernelSum::Part& part, const Tile& adjoint, const Tile& inner,
                              Tile& bent) {
    PartSums sums;
    VisitForm<Role::kBend>(
        part.op, [&]<Op kOp>() { sums = ReverseBendOf<kOp>(part, adjoint, inner, bent); });
    return sums;
  }

  static PartSums ReverseProduct(double weight, const Tile& adjoint, const Tile& first,
                                 const Tile& second, Tile& first_adjoint, Tile& second_adjoint) {
    Vector sum = All(0);
    for (size_t index = 0; index < adjoint.size(); index += kStride) {
      const Vector by_first = hn::Mul(At(adjoint, index), At(second, index));
      const Vector by_second = hn::Mul(At(adjoint, index), At(first, index));
      sum = hn::MulAdd(by_first, At(first, index), sum);
      Put(hn::Mul(All(weight), by_first), first_adjoint, index);
      Put(hn::Mul(All(weight), by_second), second_adjoint, index);
    }
    return {Total(sum)};
  }

  static double TotalOfTile(const Tile& tile) {
    Vector sum = All(0);
    for (size_t first = 0; first < tile.size(); first += kAbreast * kStride)
      sum = hn::Add(sum, Folded(StripAt(&tile[first])));
    return Total(sum);
  }

  static void AddProducts(const Tile& tile, Sides<const Number> numbers, Sides<Number> sums) {
    for (size_t left = 0; left < TileShape::kLeft; ++left) {
      Strip own = Zeros();
      for (size_t right = 0; right < TileShape::kRight; right += kAbreast * kStride) {
        const Strip others = StripAt(numbers.right + right);
        for (size_t place = 0; place < kAbreast; ++place)
          own[place] = hn::MulAdd(At(tile, TileShape::Index(left, right + (place * kStride))),
                                  others[place], own[place]);
      }
      sums.left[left] += Total(Folded(own));
    }
    for (size_t right = 0; right < TileShape::kRight && sums.right != nullptr;
         right += kAbreast * kStride) {
      Strip own = StripAt(sums.right + right);
      for (size_t left = 0; left < TileShape::kLeft; ++left) {
        for (size_t place = 0; place < kAbreast; ++place)
          own[place] = hn::MulAdd(At(tile, TileShape::Index(left, right + (place * kStride))),
                                  All(numbers.left[left]), own[place]);
      }
      PutStrip(own, sums.right + right);
    }
  }

  static constexpr TileOperations<Number> kTable = {
      Fill,     AddPairings,    AddSteps,    AddMultiple,    BendTile,    DecayOfRoot,
      Multiply, ReversePairing, ReverseBend, ReverseProduct, TotalOfTile, AddProducts};
};

const TileOperations<float>& FloatTable() { return TileLoops<float>::kTable; }
const TileOperations<double>& DoubleTable() { return TileLoops<double>::kTable; }

}  // namespace
}  // namespace kgp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kgp {

HWY_EXPORT(FloatTable);
HWY_EXPORT(DoubleTable);

template <>
const TileOperations<float>& FindTileOperations() {
  return HWY_DYNAMIC_DISPATCH(FloatTable)();
}

template <>
const TileOperations<double>& FindTileOperations() {
  return HWY_DYNAMIC_DISPATCH(DoubleTable)();
}

}  // namespace kgp
#endif
