#include "client/explain/equations.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "client/explain/kernel_math.h"
#include "client/explain/measure_math.h"
#include "client/explain/own_units.h"
#include "client/output/text_layout.h"
#include "common/base/text.h"
#include "common/data/classes.h"
#include "common/data/target_range.h"
#include "common/estimators/registry.h"
#include "common/estimators/svm/one_vs_one.h"
#include "common/estimators/svm/svm_fit.h"
#include "common/estimators/warped_ridge/target_warp.h"
#include "common/expr/ensemble.h"
#include "common/measure/head.h"

namespace kgp {
namespace {

// By the function, the sign or the kind that needs it.
constexpr std::array kKey = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"Σ ", "Σ runs over the training rows."},
    {"Δ", "Δx is the difference in x between the row and a training row."},
    {"′", "x′ is the training row's x."},
    {"rank", "rank(x) is the fraction of training rows with a smaller x, from 0 to 1."},
    {"[", "[…] is 1 where that holds, and otherwise 0."},
    {"same", "same(x) is 1 if the two rows agree in x, and otherwise 0."},
    {"effect",
     "effect(x) is how far the training targets with that label lie from the rest, shrunk and "
     "rescaled. It is 0 for a rare label."},
    {"tent", "tent(x) is 1 − x/4, or 0 if that is negative."},
    {"logscale", "logscale(x) is ln(1 + x), with x at least −0.99."},
    {"unwarp",
     "unwarp(z, b) is (exp(b·z) − 1)/b, times the target's standard deviation. It is straightened "
     "at its "
     "low end, capped at the largest target, and scaled so that predictions are means."},
    {"grow", "grow(x) is exp(x), with x capped at 20."},
    {"log", "log is the natural logarithm, but 0 at 0."},
    {"fold",
     "fold starts acc at 0, updates it for each element in turn, and gives its last value."},
    {"pairs",
     "pairs(L, M) pairs two lists' elements in order. If either has pairs already, it is L."},
    {"fold", "In a list of single numbers, a and b are both that number."},
    {"entry", "entry(w) is the entry of w for the column that a came from."},
});

void CollectNotation(const Math& math, std::set<std::string, std::less<>>& used) {
  if (math.kind == Math::Kind::kCall || math.kind == Math::Kind::kSign) used.insert(math.text);
  if (math.kind == Math::Kind::kGap) used.insert("Δ");
  if (math.kind == Math::Kind::kPrimed) used.insert("′");
  if (math.kind == Math::Kind::kFeature && math.text.starts_with('[')) used.insert("[");
  for (const Math& part : math.parts) CollectNotation(part, used);
}

Math OverRows(Math term) { return MathOf(Math::Kind::kPhrase, {MathSign("Σ "), std::move(term)}); }

Math WeightOf(Op kernel, const Math& t) {
  const Math u = MathOf(Math::Kind::kAbsolute, {t});
  const Math square = MathOf(Math::Kind::kSquare, {t});
  const auto one_less = [](const Math& part) {
    return SumOf({MathNumber(1), ProductOf(-1, {part})});
  };
  const auto cube = [](const Math& part) {
    return ProductOf(1, {MathOf(Math::Kind::kSquare, {part}), part});
  };
  if (kernel == Op::kGaussian) return MathCall("exp", {ProductOf(-0.5, {square})});
  if (kernel == Op::kLogistic) {
    const Math below =
        SumOf({MathCall("exp", {t}), MathNumber(2), MathCall("exp", {ProductOf(-1, {t})})});
    return MathOf(Math::Kind::kQuotient, {MathNumber(1), below});
  }
  Math inside = one_less(kernel == Op::kTriangular ? u : square);
  if (kernel == Op::kBiweight) inside = MathOf(Math::Kind::kSquare, {inside});
  if (kernel == Op::kTriweight) inside = cube(inside);
  if (kernel == Op::kTricube) inside = cube(one_less(cube(u)));
  if (kernel == Op::kCosine) inside = MathCall("cos", {ProductOf(0.5, {MathSign("π"), t})});
  return MathOf(Math::Kind::kPhrase, {inside, MathWords(" if "), u, MathSign(" < "), MathNumber(1),
                                      MathWords(", and otherwise 0")});
}

class EquationWriter {
 public:
  EquationWriter(const Predictor& predictor, const v1::Schema& schema)
      : predictor_(predictor),
        traits_(EstimatorOf(predictor.program()).traits()),
        schema_(schema),
        writer_(schema) {}

  Equations Write() && {
    equations_.lines.emplace_back();
    Math right = Retransformed(RightSide());
    equations_.lines.front() = {Target(false), std::move(right)};
    AddKey();
    return std::move(equations_);
  }

 private:
  Math RightSide() {
    switch (traits_.rule) {
      case PredictionRule::kOther:
        equations_.summary = "This predictor has no equations.";
        return MathWords("the program's value");
      case PredictionRule::kKernelExpansion:
      case PredictionRule::kWarpedExpansion:
        return KernelExpansion();
      case PredictionRule::kMargin:
        return Margin();
      case PredictionRule::kLocalAverage:
        return Local(false);
      case PredictionRule::kLocalLinear:
        return Local(true);
      case PredictionRule::kFormula:
        break;
    }
    equations_.summary = "A prediction is a plain formula of the row's own values.";
    const Math formula = MeasureMath(WithoutHead(predictor_.program()), writer_);
    const double deviation = schema_.target().deviation();
    const Math scale{Math::Kind::kNumber, deviation, GapInUnits(FittedTarget(), deviation)};
    return SumOf({Mean(), ProductOf(1, {scale, formula})});
  }

  // The target as the formula has it: a logarithm has no unit.
  v1::Column FittedTarget() const {
    v1::Column target = schema_.target();
    if (target.has_transform()) target.clear_unit();
    target.clear_transform();
    return target;
  }

  Math Mean() const { return MathAmount(FittedTarget(), schema_.target().mean()); }

  Math Retransformed(Math fitted) {
    if (!predictor_.summary().has_retransformation()) return fitted;
    const v1::Retransformation& own = predictor_.summary().retransformation();
    const v1::Column& target = schema_.target();
    equations_.key.emplace_back(
        "The first line takes the fitted logarithm to that of a mean, so that predictions add up.");
    const Math symbol = MathSymbol("fitted");
    equations_.lines.insert(equations_.lines.begin() + 1, {symbol, std::move(fitted)});
    return SumOf(
        {MathNumber(((1 - own.scale()) * target.mean()) + (own.offset() * target.deviation())),
         ProductOf(own.scale(), {symbol})});
  }

  Math Target(bool is_primed) const {
    Math name{Math::Kind::kFeature, -1, NameInFormula(schema_.target().name())};
    if (schema_.weight_is_exposure())
      name = MathOf(Math::Kind::kQuotient,
                    {name, {Math::Kind::kFeature, -1, NameInFormula(schema_.weight())}});
    if (is_primed) name = MathOf(Math::Kind::kPrimed, {name});
    const v1::Transform::Kind kind = schema_.target().transform().kind();
    if (kind == v1::Transform::KIND_LOG1P) name = SumOf({MathNumber(1), name});
    return kind == v1::Transform::KIND_UNSPECIFIED ? name : MathCall("ln", {name});
  }

  std::string TrainingRows() const {
    if (predictor_.is_compact())
      return "the " + Counted(predictor_.training().count(), "prototype");
    const size_t partitions = predictor_.partitioning().partitions.size();
    return partitions > 1
               ? fmt::format("the training rows in its own one of {} regions", partitions)
               : "the " + Counted(predictor_.training().count(), "training row");
  }

  void Add(const Math& symbol, Math value) {
    equations_.lines.push_back({symbol, std::move(value)});
    for (Equation& definition : writer_.TakeDefinitions())
      equations_.lines.push_back(std::move(definition));
  }

  Math KernelExpansion() {
    equations_.summary = fmt::format(
        "A prediction starts from the mean. Each of {} moves it, by that row's own coefficient c "
        "times how similar the two rows are. The similarity is what kgp learned.",
        TrainingRows());
    const std::vector<Member> members = MembersOf(predictor_.program());
    std::vector<Math> terms = {Mean()};
    std::vector<std::string> settings;
    for (const Member& member : members) {
      const size_t number = members.size() > 1 ? terms.size() : 0;
      const Math similarity = MathSymbol("similarity", number);
      Math sum = OverRows(ProductOf(1, {MathSymbol("c", number), similarity}));
      if (EstimatorOf(member.program).traits().rule == PredictionRule::kWarpedExpansion)
        sum = MathCall("unwarp", {SumOf({MathSymbol("level", number), sum}),
                                  MathNumber(WarpOf(member.program).bend)});
      terms.push_back(ProductOf(member.weight, {sum}));
      Add(similarity, KernelMath(LastArgument(member.program), writer_));
      settings.push_back(Figure(Estimator::SettingOf(member.program)));
    }
    equations_.key.push_back(
        fmt::format("The c come from {} {}.", traits_.origin, fmt::join(settings, " and ")));
    return SumOf(std::move(terms));
  }

  Math Margin() {
    const std::vector<Member> members = MembersOf(predictor_.program());
    if (members.size() > 1) return MarginEnsemble(members);
    const v1::Classifier& classifier = predictor_.solution(0).classifier();
    const v1::Column& target = schema_.target();
    const bool has_two = target.classes_size() == 2;
    equations_.summary = fmt::format(
        "{} Each training row that counts, which for an SVM is a support vector, moves the score "
        "by its own coefficient c times how similar the two rows are. There are {} among the {}.",
        has_two ? "A score picks one of the two classes."
                : "For each two classes, a score picks one.",
        Grouped(SupportVectors(classifier).size()),
        Counted(predictor_.training().count(),
                predictor_.is_compact() ? "prototype" : "training row"));
    const Math score = MathSymbol("score");
    const Math similarity = MathSymbol("similarity");
    Add(score, SumOf({has_two ? MathNumber(BiasFromBorder(classifier, 0)) : MathSymbol("bias"),
                      OverRows(ProductOf(1, {MathSymbol("c"), similarity}))}));
    Add(similarity, KernelMath(LastArgument(predictor_.program()), writer_));
    equations_.key.push_back(
        fmt::format("The c come from {} {}, and are 0 for all other "
                    "rows. The further a score is from 0, the better its class's odds, by a curve "
                    "that was fitted to rows left out in turn.",
                    traits_.origin, Figure(Estimator::SettingOf(predictor_.program()))));
    if (HasClassWeights(target)) return MathWords("the class with the best weighted odds");
    if (!has_two) return MathWords("the class whose scores give it the best odds");
    return MathOf(
        Math::Kind::kPhrase,
        {MathWords(Quoted(target.classes(1).label()) + " if "), score, MathSign(" < "),
         MathNumber(0), MathWords(", and otherwise " + Quoted(target.classes(0).label()))});
  }

  Math MarginEnsemble(const std::vector<Member>& members) {
    equations_.summary = fmt::format(
        "The probabilities are a weighted mean of {} classifiers'. Each has a score for each two "
        "classes. Each of {} moves it, by that row's own coefficient c times how similar the two "
        "rows are.",
        members.size(), TrainingRows());
    std::vector<Math> terms;
    for (const Member& member : members) {
      const size_t number = terms.size() + 1;
      const Math score = MathSymbol("score", number);
      const Math similarity = MathSymbol("similarity", number);
      terms.push_back(ProductOf(member.weight, {MathCall("probability", {score})}));
      Add(score, SumOf({MathSymbol("bias", number),
                        OverRows(ProductOf(1, {MathSymbol("c", number), similarity}))}));
      Add(similarity, KernelMath(LastArgument(member.program), writer_));
      equations_.key.push_back(fmt::format("The c of score {} come from {} {}.", number,
                                           EstimatorOf(member.program).traits().origin,
                                           Figure(Estimator::SettingOf(member.program))));
    }
    equations_.key.emplace_back("probability is a curve that was fitted to rows left out in turn.");
    return MathOf(Math::Kind::kPhrase,
                  {MathWords("the class with the greatest "), SumOf(std::move(terms))});
  }

  // A measure, or predictors that weigh rows by one or by a distance.
  Math Local(bool is_linear) {
    equations_.summary = fmt::format(
        "A prediction is {} {}, in which the rows that are most like its own weigh the most.",
        is_linear ? "read off a linear fit to" : "an average over", TrainingRows());
    const std::vector<Member> members = MembersOf(predictor_.program());
    std::vector<Math> terms;
    for (const Member& member : members) {
      const size_t number = members.size() > 1 ? terms.size() + 1 : 0;
      const Math weight = MathSymbol("weight", number);
      AddWeight(member.program, weight, number);
      const Math sum = OverRows(ProductOf(1, {weight, Target(true)}));
      terms.push_back(ProductOf(
          member.weight, {is_linear ? MathCall("fit", {Target(true), weight})
                                    : MathOf(Math::Kind::kQuotient, {sum, OverRows(weight)})}));
      if (!is_linear) continue;
      equations_.key.push_back(fmt::format(
          "{}fit is the value, at the row, of a weighted least-squares plane through the training "
          "rows. Its squared slopes, in standard deviations, have a penalty of {}.",
          number > 0 ? fmt::format("In term {}, ", number) : "",
          Figure(Estimator::SettingOf(member.program))));
    }
    if (!schema_.weight().empty()) {
      equations_.key.push_back(
          fmt::format("Each weight is also multiplied by the training row's {}.",
                      NameInFormula(schema_.weight())));
    }
    return SumOf(std::move(terms));
  }

  void AddWeight(const Program& program, const Math& weight, size_t number) {
    const Subtree nearness = IsPredictor(program) ? LastArgument(program) : WithoutHead(program);
    const bool is_distance = TypeOf(nearness) == Type::kDistance;
    const Math t = MathSymbol(is_distance ? "distance" : "t", number);
    Add(weight, is_distance ? MathCall("exp", {ProductOf(-1, {t})})
                            : WeightOf(IsPredictor(program) ? Op::kLogistic : HeadOf(program), t));
    Add(t, is_distance ? KernelMath(nearness, writer_) : MeasureMath(nearness, writer_));
  }

  void AddKey() {
    std::set<std::string, std::less<>> used;
    for (const Equation& line : equations_.lines) CollectNotation(line.right, used);
    std::vector<std::string> key;
    for (const auto& [notation, meaning] : kKey) {
      if (used.contains(notation)) key.emplace_back(meaning);
    }
    if (std::ranges::any_of(schema_.features(), &v1::Column::marks_missing))
      key.emplace_back("A missing number counts as the training median.");
    equations_.key.insert(equations_.key.begin(), key.begin(), key.end());
    if (const Bounds bounds = BoundsOf(schema_.target());
        schema_.target().range() != v1::TARGET_RANGE_ANY) {
      equations_.key.push_back(fmt::format(
          "A result under {} is raised to that{}.", ValueInUnits(schema_.target(), bounds.lower),
          std::isfinite(bounds.upper) ? fmt::format(", and one over {} is lowered",
                                                    ValueInUnits(schema_.target(), bounds.upper))
                                      : ""));
    }
    if (predictor_.is_compact() && traits_.rule != PredictionRule::kFormula)
      equations_.key.emplace_back(
          "This model is compact: prototypes stand in for the training rows, and their c were "
          "fitted to imitate that fit.");
    if (HasClassWeights(schema_.target()))
      equations_.key.emplace_back(
          "The predicted class is the one whose probability, times its weight, is greatest.");
    equations_.key.emplace_back(
        "The numbers are rounded. kgp-client export gives the exact program.");
  }

  const Predictor& predictor_;
  const EstimatorTraits& traits_;
  const v1::Schema& schema_;
  MathWriter writer_;
  Equations equations_;
};

}  // namespace

Equations EquationsOf(const Predictor& predictor, const v1::Schema& schema) {
  return EquationWriter(predictor, schema).Write();
}

}  // namespace kgp
