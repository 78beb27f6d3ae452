// Small formulas as data, so that one of them can be compiled to vector code, typeset and exported.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>

namespace kgp {

enum class Fn : uint8_t {
  kNumber,
  // A form's hyperparameter, its two arguments, and, in a derivative, its own value.
  kC,
  kU,
  kV,
  kY,
  // The least normal number of the precision in use.
  kTiny,
  kAdd,
  kSub,
  kMul,
  kDiv,
  kNeg,
  kMulAdd,
  kSquare,
  kSqrt,
  kAbs,
  kSign,
  kMin,
  kMax,
  kDecay,
  kExp,
  kExpm1,
  kLog1p,
  kTanh,
  kPower,
  kIsEqual,
  kIsLess,
  kUnlessZero,
};

struct Function {
  Fn fn;
  size_t arity;
  double (*meaning)(double, double, double) = nullptr;
};

// clang-format off
inline constexpr auto kFunctions = std::to_array<Function>({
  {Fn::kNumber, 0}, {Fn::kC, 0}, {Fn::kU, 0}, {Fn::kV, 0}, {Fn::kY, 0},
  {Fn::kTiny,       0, [](double, double, double) { return std::numeric_limits<double>::min(); }},
  {Fn::kAdd,        2, [](double a, double b, double) { return a + b; }},
  {Fn::kSub,        2, [](double a, double b, double) { return a - b; }},
  {Fn::kMul,        2, [](double a, double b, double) { return a * b; }},
  {Fn::kDiv,        2, [](double a, double b, double) { return a / b; }},
  {Fn::kNeg,        1, [](double a, double, double) { return -a; }},
  {Fn::kMulAdd,     3, [](double a, double b, double c) { return std::fma(a, b, c); }},
  {Fn::kSquare,     1, [](double a, double, double) { return a * a; }},
  {Fn::kSqrt,       1, [](double a, double, double) { return std::sqrt(a); }},
  {Fn::kAbs,        1, [](double a, double, double) { return std::abs(a); }},
  {Fn::kSign,       1, [](double a, double, double) { return a == 0 ? 0 : std::copysign(1.0, a); }},
  {Fn::kMin,        2, [](double a, double b, double) { return std::min(a, b); }},
  {Fn::kMax,        2, [](double a, double b, double) { return std::max(a, b); }},
  {Fn::kDecay,      1, [](double a, double, double) { return std::exp(-a); }},
  {Fn::kExp,        1, [](double a, double, double) { return std::exp(a); }},
  {Fn::kExpm1,      1, [](double a, double, double) { return std::expm1(a); }},
  {Fn::kLog1p,      1, [](double a, double, double) { return std::log1p(a); }},
  {Fn::kTanh,       1, [](double a, double, double) { return std::tanh(a); }},
  {Fn::kPower,      2, [](double a, double b, double) { return std::pow(a, b); }},
  {Fn::kIsEqual,    2, [](double a, double b, double) { return a == b ? 1.0 : 0.0; }},
  {Fn::kIsLess,     2, [](double a, double b, double) { return a < b ? 1.0 : 0.0; }},
  {Fn::kUnlessZero, 2, [](double a, double b, double) { return a == 0 ? 0 : b; }},
});
// clang-format on

constexpr const Function& FunctionOf(Fn fn) { return kFunctions[static_cast<size_t>(fn)]; }

static_assert(kFunctions.back().fn == Fn::kUnlessZero &&
                  std::ranges::all_of(kFunctions,
                                      [](const Function& row) {
                                        return &FunctionOf(row.fn) == &row;
                                      }),
              "kFunctions must list every Fn, in order");

// A tree of those functions, in prefix order. The empty one stands for no formula.
class Expr {
 public:
  struct Step {
    Fn fn = Fn::kNumber;
    double number = 0;

    bool operator==(const Step&) const = default;
  };

  constexpr Expr() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): a number stands in a formula as itself.
  constexpr Expr(double number) : steps_{{{Fn::kNumber, number}}}, size_(1) {}
  constexpr Expr(Fn fn, std::initializer_list<Expr> arguments) : steps_{{{fn}}}, size_(1) {
    for (const Expr& argument : arguments) {
      for (size_t step = 0; step < argument.size_; ++step)
        steps_.at(size_++) = argument.steps_[step];
    }
  }

  constexpr bool empty() const { return size_ == 0; }
  constexpr const Step& root() const { return steps_.front(); }

  // It is empty past the root's arity.
  constexpr Expr argument(size_t position) const {
    Expr found;
    size_t next = 1;
    for (size_t each = 0; each <= position && position < FunctionOf(root().fn).arity; ++each) {
      found = {};
      for (size_t missing = 1; missing > 0; ++next) {
        missing = missing - 1 + FunctionOf(steps_[next].fn).arity;
        found.steps_[found.size_++] = steps_[next];
      }
    }
    return found;
  }

  constexpr bool Mentions(Fn fn) const {
    return std::any_of(steps_.begin(), steps_.begin() + size_,
                       [fn](const Step& step) { return step.fn == fn; });
  }

  bool operator==(const Expr&) const = default;

 private:
  std::array<Step, 32> steps_{};
  size_t size_ = 0;
};

// For a back end that compiles a formula: an argument of a formula that has a name.
template <const Expr& kExpr, size_t kPosition>
inline constexpr Expr kArgumentOf = kExpr.argument(kPosition);

template <typename Number>
struct Operands {
  Number c;
  Number u;
  Number v;
  Number y;
};

template <const Expr& kExpr>
double ScalarValue(const Operands<double>& in) {
  constexpr Fn kFn = kExpr.root().fn;
  if constexpr (kExpr.empty() || kFn == Fn::kNumber) {
    return kExpr.root().number;
  } else if constexpr (kFn == Fn::kC || kFn == Fn::kU) {
    return kFn == Fn::kC ? in.c : in.u;
  } else if constexpr (kFn == Fn::kV || kFn == Fn::kY) {
    return kFn == Fn::kV ? in.v : in.y;
  } else {
    constexpr auto kMeaning = FunctionOf(kFn).meaning;
    return kMeaning(ScalarValue<kArgumentOf<kExpr, 0>>(in), ScalarValue<kArgumentOf<kExpr, 1>>(in),
                    ScalarValue<kArgumentOf<kExpr, 2>>(in));
  }
}

constexpr Expr operator+(const Expr& a, const Expr& b) { return {Fn::kAdd, {a, b}}; }
constexpr Expr operator-(const Expr& a, const Expr& b) { return {Fn::kSub, {a, b}}; }
constexpr Expr operator*(const Expr& a, const Expr& b) { return {Fn::kMul, {a, b}}; }
constexpr Expr operator/(const Expr& a, const Expr& b) { return {Fn::kDiv, {a, b}}; }
constexpr Expr operator-(const Expr& a) { return {Fn::kNeg, {a}}; }

namespace forms {

inline constexpr Expr kC(Fn::kC, {});
inline constexpr Expr kU(Fn::kU, {});
inline constexpr Expr kV(Fn::kV, {});
inline constexpr Expr kY(Fn::kY, {});
inline constexpr Expr kTiny(Fn::kTiny, {});

constexpr Expr MulAdd(const Expr& a, const Expr& b, const Expr& c) {
  return {Fn::kMulAdd, {a, b, c}};
}
constexpr Expr Square(const Expr& a) { return {Fn::kSquare, {a}}; }
constexpr Expr Sqrt(const Expr& a) { return {Fn::kSqrt, {a}}; }
constexpr Expr Abs(const Expr& a) { return {Fn::kAbs, {a}}; }
constexpr Expr Sign(const Expr& a) { return {Fn::kSign, {a}}; }
constexpr Expr Min(const Expr& a, const Expr& b) { return {Fn::kMin, {a, b}}; }
constexpr Expr Max(const Expr& a, const Expr& b) { return {Fn::kMax, {a, b}}; }
// exp(-a), for a of 0 or more.
constexpr Expr Decay(const Expr& a) { return {Fn::kDecay, {a}}; }
constexpr Expr Exp(const Expr& a) { return {Fn::kExp, {a}}; }
constexpr Expr Expm1(const Expr& a) { return {Fn::kExpm1, {a}}; }
constexpr Expr Log1p(const Expr& a) { return {Fn::kLog1p, {a}}; }
constexpr Expr Tanh(const Expr& a) { return {Fn::kTanh, {a}}; }
// The exponent is a whole number, and the same for all rows.
constexpr Expr Power(const Expr& a, const Expr& b) { return {Fn::kPower, {a, b}}; }
constexpr Expr IsEqual(const Expr& a, const Expr& b) { return {Fn::kIsEqual, {a, b}}; }
constexpr Expr IsLess(const Expr& a, const Expr& b) { return {Fn::kIsLess, {a, b}}; }
// b, but 0 where a is 0.
constexpr Expr UnlessZero(const Expr& a, const Expr& b) { return {Fn::kUnlessZero, {a, b}}; }

}  // namespace forms

}  // namespace kgp
