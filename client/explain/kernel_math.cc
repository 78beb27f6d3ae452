#include "client/explain/kernel_math.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace kgp {
namespace {

using MathKind = Math::Kind;

// A warp is a sum of these.
struct WarpTerm {
  // kValue, kRank, or the function that gave `bent`.
  Op op;
  int feature;
  Math bent;
  double factor;
};

std::vector<Math> Joined(std::vector<Math> first, const std::vector<Math>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

class KernelWriter {
 public:
  explicit KernelWriter(MathWriter& writer) : writer_(writer) {}

  // Those of `weight` times the tree. `feature` is -1 outside a body.
  std::vector<Math> Terms(Subtree tree, int feature, double weight) {
    if (weight == 0) return {};
    const Subtree last = tree.size() > 1 ? LastArgument(tree) : tree;
    switch (tree.front().op) {
      case Op::kSum:
      case Op::kEach:
        return TermsOfAllFeatures(last, weight);
      case Op::kPlus:
      case Op::kOr: {
        std::vector<Math> first = Terms(Argument(tree, 0), feature, weight);
        return Joined(std::move(first), Terms(last, feature, weight));
      }
      case Op::kScaled:
      case Op::kGain:
        return Terms(last, feature, weight * ConstantIn(tree, feature));
      case Op::kShift:
        return Joined({MathNumber(weight * ConstantIn(tree, feature))},
                      Terms(last, feature, weight));
      case Op::kGap:
        return Gap(MathKind::kAbsolute, WarpTerms(last, feature, weight));
      case Op::kSquaredGap:
        return Gap(MathKind::kSquare, WarpTerms(last, feature, std::sqrt(weight)));
      case Op::kDot:
        return Dot(WarpTerms(last, feature, 1), weight);
      case Op::kSame:
        return {ProductOf(weight, {Same(feature)})};
      case Op::kAnd: {
        Math first = Part("k", Argument(tree, 0), feature);
        return {ProductOf(weight, {std::move(first), Part("k", last, feature)})};
      }
      case Op::kPower:
        return {ProductOf(
            weight,
            {{MathKind::kPower, ConstantIn(tree, feature), "", {Part("k", last, feature)}}})};
      default:
        return Bend(tree, feature, weight);
    }
  }

 private:
  static double ConstantIn(Subtree tree, int feature) {
    return tree[1].op == Op::kPerFeature ? tree[1].per_feature[feature] : tree[1].value;
  }

  std::vector<Math> TermsOfAllFeatures(Subtree body, double weight) {
    std::vector<Math> terms;
    for (int each = 0; each < writer_.schema().features_size(); ++each)
      terms = Joined(std::move(terms), Terms(body, each, weight));
    return terms;
  }

  Math Part(const std::string& name, Subtree tree, int feature, double weight = 1) {
    return writer_.DefineIfLong(name, SumOf(Terms(tree, feature, weight)));
  }

  // Also decay, which has a like form.
  std::vector<Math> Bend(Subtree tree, int feature, double weight) {
    const Op op = tree.front().op;
    const double c = op == Op::kDecay ? 1 : ConstantIn(tree, feature);
    const Math inner = Part("d", LastArgument(tree), feature, op == Op::kRoot ? 1 : c);
    if (inner == MathNumber(0)) return {MathNumber(op == Op::kDecay ? weight : 0)};
    const Math decayed = MathCall("exp", {ProductOf(-1, {inner})});
    if (op == Op::kDecay) return {ProductOf(weight, {decayed})};
    if (op == Op::kLog1p)
      return {ProductOf(weight, {MathCall("ln", {SumOf({MathNumber(1), inner})})})};
    if (op == Op::kSaturate)
      return {ProductOf(weight, {SumOf({MathNumber(1), ProductOf(-1, {decayed})})})};
    // The same rounded c in both places, so that they still cancel.
    const Math root =
        MathOf(MathKind::kRoot, {SumOf({inner, MathOf(MathKind::kSquare, {MathNumber(c)})})});
    return {ProductOf(weight, {SumOf({root, MathNumber(-c)})})};
  }

  Math Same(int feature) const {
    return feature < 0 ? MathCall("same", {MathWords("row")})
                       : MathCall("same", {writer_.Feature(feature)});
  }

  std::vector<Math> Dot(const std::vector<WarpTerm>& terms, double weight) {
    if (terms.empty()) return {};
    const Math warp = writer_.Define("u", WarpSum(terms, false));
    return {ProductOf(weight, {warp, MathOf(MathKind::kPrimed, {warp})})};
  }

  std::vector<Math> Gap(MathKind kind, std::vector<WarpTerm> terms) const {
    if (terms.empty()) return {};
    if (terms.size() > 1) return {MathOf(kind, {WarpSum(terms, true)})};
    WarpTerm& term = terms.front();
    term.factor = std::abs(term.factor);
    if (kind == MathKind::kSquare) return {MathOf(kind, {WarpSum(terms, true)})};
    return {Scaled(term, MathOf(kind, {Unscaled(term, true)}))};
  }

  // A gap cancels the means.
  Math Unscaled(const WarpTerm& term, bool is_gap) const {
    Math own = term.op == Op::kValue ? writer_.Feature(term.feature) : term.bent;
    if (term.op == Op::kRank) own = MathCall("rank", {writer_.Feature(term.feature)});
    if (is_gap) return MathOf(MathKind::kGap, {own});
    if (term.op == Op::kRank) return SumOf({own, MathNumber(-0.5)});
    return term.op == Op::kValue ? writer_.Centred(term.feature) : own;
  }

  Math Scaled(const WarpTerm& term, Math amount) const {
    const double factor = std::abs(term.factor);
    if (term.op == Op::kValue) {
      const double deviation = writer_.schema().features(term.feature).deviation();
      amount = writer_.Over(std::move(amount), deviation / factor, term.feature);
    } else if (term.op == Op::kRank) {
      // Programs read a rank with the variance 1, and people one from 0 to 1.
      amount = MathOf(MathKind::kQuotient, {amount, MathNumber(1 / (factor * std::sqrt(12.0)))});
    } else {
      amount = ProductOf(factor, {amount});
    }
    return term.factor < 0 ? MathOf(MathKind::kNegative, {amount}) : amount;
  }

  Math WarpSum(const std::vector<WarpTerm>& terms, bool is_gap) const {
    std::vector<Math> scaled;
    scaled.reserve(terms.size());
    for (const WarpTerm& term : terms) scaled.push_back(Scaled(term, Unscaled(term, is_gap)));
    return SumOf(std::move(scaled));
  }

  std::vector<WarpTerm> WarpTerms(Subtree warp, int feature, double factor) {
    std::vector<WarpTerm> terms;
    AddWarp(warp, feature, factor, terms);
    std::erase_if(terms, [](const WarpTerm& term) { return term.factor == 0; });
    return terms;
  }

  void AddWarp(Subtree warp, int feature, double factor, std::vector<WarpTerm>& terms) {
    if (factor == 0) return;
    const Op op = warp.front().op;
    if (op == Op::kTotal) {
      for (int each = 0; each < writer_.schema().features_size(); ++each)
        AddWarp(Argument(warp, 0), each, factor, terms);
    } else if (op == Op::kTimes || op == Op::kMix) {
      const double constant = ConstantIn(warp, feature);
      AddWarp(Argument(warp, 1), feature, factor * constant, terms);
      if (op == Op::kMix) AddWarp(Argument(warp, 2), feature, factor * (1 - constant), terms);
    } else if (op == Op::kSquash || op == Op::kGrow) {
      const double gain = op == Op::kSquash ? ConstantIn(warp, feature) : 1;
      const std::vector<WarpTerm> inner = WarpTerms(LastArgument(warp), feature, gain);
      if (inner.empty() && op == Op::kSquash) return;
      const Math argument = writer_.DefineIfLong("u", WarpSum(inner, false));
      terms.push_back(
          {op, feature, MathCall(op == Op::kSquash ? "tanh" : "grow", {argument}), factor});
    } else {
      const auto like = std::ranges::find_if(
          terms, [&](const WarpTerm& term) { return term.op == op && term.feature == feature; });
      (like != terms.end() ? *like : terms.emplace_back(WarpTerm{op, feature, {}, 0})).factor +=
          factor;
    }
  }

  MathWriter& writer_;
};

}  // namespace

Math KernelMath(Subtree tree, MathWriter& writer) {
  return SumOf(KernelWriter(writer).Terms(tree, -1, 1));
}

}  // namespace kgp
