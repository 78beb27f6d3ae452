// The primitives of the language (docs/language.md). To add an arithmetic one, give it a code and a
// row here, a vector form in common/measure/vector_primitives-inl.h, and a form for the exports in
// client/export/measures.cc. Kernels' forms and estimators have lists of their own.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>

#include "common/expr/estimator_list.h"
#include "common/expr/forms.h"

namespace kgp {

// These codes are stored, and travel between processes. A new one takes the next that is free.
enum class Op : uint8_t {
  kConstant,
  kQueryRow,
  kReferenceRow,
  kFirst,
  kSecond,
  kAccumulator,
  kZip,
  kReduce,
  kAdd,
  kSub,
  kMul,
  kAbsDiff,
  kSqrDiff,
  kExp,
  kLog,
  kSqrt,
  kSin,
  kPerFeature,
  kBlend = 44,
  kMapcar,
  kFilter,
  kGe,
  kLt,
  kOuterFirst,
  kOuterSecond,
  kOuterAccumulator,
  kFeature,
  kDirect,
  kBiweight,
  kCosine,
  kEpanechnikov,
  kGaussian,
  kLogistic,
  kTriangular,
  kTricube,
  kTriweight,
#define KGP_CODE(name, code, ...) k##name = (code),
  KGP_KERNEL_FORMS(KGP_CODE) KGP_ESTIMATORS(KGP_CODE)
#undef KGP_CODE
};

struct Primitive {
  Op op;
  std::string_view name;
  Signature signature;
  // Set for arithmetic and comparisons alone. A unary function ignores its second argument.
  float (*meaning)(float, float) = nullptr;
  // Swapping the arguments never changes a bit of the result.
  bool commutes = false;
  // Its last bits differ between libraries, so an export warns of it.
  bool is_inexact = false;
  // Has a value only inside a body.
  bool is_variable = false;
  // Its name ends in a number, which each node holds.
  bool is_numbered = false;
  // An estimator for classes.
  bool classifies = false;
  // One of the forms of kernels.
  bool is_form = false;
  const Form* form = nullptr;
};

// Past this, neighbouring floats are too far apart for a sine to mean much.
inline constexpr float kSinLimit = 0x1p15F;

inline constexpr uint32_t kMaxDegree = 10;

inline constexpr Signature kNumberLeaf{Type::kNumber};
inline constexpr Signature kListLeaf{Type::kList};
inline constexpr Signature kUnary{Type::kNumber, 1, {Type::kNumber}};
inline constexpr Signature kBinary{Type::kNumber, 2, {Type::kNumber, Type::kNumber}};
inline constexpr Signature kComparison{Type::kBoolean, 2, {Type::kNumber, Type::kNumber}};
inline constexpr Signature kHead{Type::kHeaded, 1, {Type::kNumber}};

inline constexpr Signature kPredictorOfKernel{Type::kPredictor, 2, {Type::kScale, Type::kKernel}};
inline constexpr Signature kPredictorOfWarpAndKernel{
    Type::kPredictor, 3, {Type::kScale, Type::kScale, Type::kKernel}};
inline constexpr Signature kPredictorOfNearness{Type::kPredictor, 1, {Type::kNearness}};
inline constexpr Signature kPredictorOfPenaltyAndNearness{
    Type::kPredictor, 2, {Type::kScale, Type::kNearness}};

constexpr Primitive RowOfForm(Op op, const Form& form) {
  return {.op = op,
          .name = form.name,
          .signature = form.signature,
          .is_variable = form.role == Role::kValue || form.role == Role::kRank ||
                         form.compares == Compared::kLabels,
          .is_form = true,
          .form = &form};
}

// clang-format off
inline constexpr std::array kUnorderedPrimitives = std::to_array<Primitive>({
  {Op::kConstant,     "",        kNumberLeaf},
  {Op::kQueryRow,     "x0",      kListLeaf},
  {Op::kReferenceRow, "x",       kListLeaf},
  {.op = Op::kFirst,       .name = "a",   .signature = kNumberLeaf, .is_variable = true},
  {.op = Op::kSecond,      .name = "b",   .signature = kNumberLeaf, .is_variable = true},
  {.op = Op::kAccumulator, .name = "acc", .signature = kNumberLeaf, .is_variable = true},
  {Op::kZip,     "zip",     {Type::kList, 2, {Type::kList, Type::kList}}},
  {Op::kReduce,  "reduce",  {Type::kNumber, 2, {Type::kList, Type::kNumber}, true}},
  {Op::kAdd,     "add",     kBinary, [](float u, float v) { return u + v; }, true},
  {Op::kSub,     "sub",     kBinary, [](float u, float v) { return u - v; }},
  {Op::kMul,     "mul",     kBinary, [](float u, float v) { return u * v; }, true},
  {Op::kAbsDiff, "absdiff", kBinary, [](float u, float v) { return std::abs(u - v); }, true},
  {Op::kSqrDiff, "sqrdiff", kBinary, [](float u, float v) { return (u - v) * (u - v); }, true},
  {Op::kExp,     "exp",     kUnary,  [](float u, float) { return std::exp(u); },
   /*commutes=*/false, /*is_inexact=*/true},
  {Op::kLog,     "log",     kUnary,  [](float u, float) {
     return u == 0 ? 0 : std::log(std::abs(u)); },
   /*commutes=*/false, /*is_inexact=*/true},
  {Op::kSqrt,    "sqrt",    kUnary,  [](float u, float) { return std::sqrt(std::abs(u)); }},
  {Op::kSin,     "sin",     kUnary,  [](float u, float) {
     return std::abs(u) <= kSinLimit ? std::sin(u) : std::numeric_limits<float>::quiet_NaN(); },
   /*commutes=*/false, /*is_inexact=*/true},
  {.op = Op::kPerFeature, .name = "",      .signature = kNumberLeaf, .is_variable = true},

  {Op::kBlend,      "blend",    {Type::kPredictor, 3, {Type::kShare, Type::kPredictor, Type::kPredictor}}},

  {Op::kMapcar, "mapcar", {Type::kList, 2, {Type::kList, Type::kNumber}, true}},
  {Op::kFilter, "filter", {Type::kList, 2, {Type::kList, Type::kBoolean}, true}},
  {Op::kGe,     "ge",     kComparison, [](float u, float v) { return u >= v ? 1.0F : 0.0F; }},
  {Op::kLt,     "lt",     kComparison, [](float u, float v) { return u < v ? 1.0F : 0.0F; }},
  {.op = Op::kOuterFirst,       .name = "a",   .signature = kNumberLeaf, .is_variable = true, .is_numbered = true},
  {.op = Op::kOuterSecond,      .name = "b",   .signature = kNumberLeaf, .is_variable = true, .is_numbered = true},
  {.op = Op::kOuterAccumulator, .name = "acc", .signature = kNumberLeaf, .is_variable = true, .is_numbered = true},
  {.op = Op::kFeature,          .name = "f",   .signature = kNumberLeaf, .is_numbered = true},

  // The heads. The smoothing kernels' meanings are in common/measure/smoothing_kernels-inl.h.
  {Op::kDirect,       "direct",       kHead},
  {Op::kBiweight,     "biweight",     kHead},
  {Op::kCosine,       "cosine",       kHead},
  {Op::kEpanechnikov, "epanechnikov", kHead},
  {Op::kGaussian,     "gaussian",     kHead},
  {Op::kLogistic,     "logistic",     kHead},
  {Op::kTriangular,   "triangular",   kHead},
  {Op::kTricube,      "tricube",      kHead},
  {Op::kTriweight,    "triweight",    kHead},
#define KGP_FORM_ROW(id, code) RowOfForm(Op::k##id, forms::k##id),
#define KGP_ESTIMATOR_ROW(id, code, text, arguments, for_classes) \
  {.op = Op::k##id, .name = (text), .signature = (arguments), .classifies = (for_classes)},
  KGP_KERNEL_FORMS(KGP_FORM_ROW)
  KGP_ESTIMATORS(KGP_ESTIMATOR_ROW)
#undef KGP_FORM_ROW
#undef KGP_ESTIMATOR_ROW
});
// clang-format on

// By code.
inline constexpr auto kPrimitives = [] {
  std::array<Primitive, kUnorderedPrimitives.size()> rows{};
  for (const Primitive& row : kUnorderedPrimitives) rows.at(static_cast<size_t>(row.op)) = row;
  return rows;
}();

constexpr const Primitive& PrimitiveOf(Op op) { return kPrimitives[static_cast<size_t>(op)]; }
constexpr const Signature& SignatureOf(Op op) { return PrimitiveOf(op).signature; }
constexpr bool IsArithmetic(Op op) {
  return SignatureOf(op) == kUnary || SignatureOf(op) == kBinary;
}
constexpr bool IsComparison(Op op) { return SignatureOf(op) == kComparison; }

// These three take a form of kernels.
constexpr const Form& FormOf(Op op) { return *PrimitiveOf(op).form; }
constexpr Role RoleOf(Op op) { return FormOf(op).role; }
constexpr bool HasHyperparameter(Op op) {
  const Type first = SignatureOf(op).arguments[0];
  return first == Type::kScale || first == Type::kShare || first == Type::kFactor ||
         first == Type::kDegree;
}

// reduce, mapcar and filter.
constexpr bool IsHigherOrder(Op op) {
  return SignatureOf(op).has_body && SignatureOf(op).arguments[0] == Type::kList;
}

static_assert(
    [] {
      for (size_t code = 0; code < kPrimitives.size(); ++code) {
        if (static_cast<size_t>(kPrimitives[code].op) != code) return false;
      }
      return true;
    }(),
    "each code from 0 up must belong to one primitive");

}  // namespace kgp
