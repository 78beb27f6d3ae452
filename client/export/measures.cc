#include "client/export/measures.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>
#include <optional>
#include <vector>

#include "common/base/text.h"
#include "common/measure/head.h"
#include "common/measure/monitor.h"
#include "common/measure/variables.h"

namespace kgp::graph {
namespace {

// Past either, the file would take minutes to write or to load.
constexpr size_t kMostSteps = 1'000'000;
constexpr size_t kMostBodies = 2'000'000;

struct ArithmeticForm {
  Op op;
  Tensor (*value)(Tensor, Tensor);
};

// In doubles. Rounded to a float, each but exp, log and sin is what floats would give.
// clang-format off
constexpr auto kArithmeticForms = std::to_array<ArithmeticForm>({
  {Op::kAdd,     [](Tensor u, Tensor v) { return u + v; }},
  {Op::kSub,     [](Tensor u, Tensor v) { return u - v; }},
  {Op::kMul,     [](Tensor u, Tensor v) { return u * v; }},
  {Op::kAbsDiff, [](Tensor u, Tensor v) { return Abs(u - v); }},
  {Op::kSqrDiff, [](Tensor u, Tensor v) { return Square(AsFloat(u - v)); }},
  {Op::kExp,     [](Tensor u, Tensor) { return Exp(u); }},
  {Op::kLog,     [](Tensor u, Tensor) { return Where(Equal(u, 0), 0, Log(Abs(u))); }},
  {Op::kSqrt,    [](Tensor u, Tensor) { return Sqrt(Abs(u)); }},
  {Op::kSin,     [](Tensor u, Tensor) { return Where(Abs(u) <= kSinLimit, Sin(u), NAN); }},
  {Op::kGe,      [](Tensor u, Tensor v) { return v <= u; }},
  {Op::kLt,      [](Tensor u, Tensor v) { return u < v; }},
});
// clang-format on

static_assert(std::ranges::all_of(kPrimitives,
                                  [](const Primitive& row) {
                                    return (!IsArithmetic(row.op) && !IsComparison(row.op)) ||
                                           std::ranges::count(kArithmeticForms, row.op,
                                                              &ArithmeticForm::op) == 1;
                                  }),
              "each arithmetic primitive needs a form for the exports");

Tensor Flushed(Tensor value) {
  return Where(Abs(value) < std::numeric_limits<float>::min(), 0, value);
}

struct ListItem {
  Tensor a;
  Tensor b;
  // That `a` came from.
  Tensor feature;
  // For which pairs of rows no filter has dropped it.
  Tensor is_present = 1;
  Tensor acc = 0;
};

struct ItemList {
  std::vector<ListItem> items;
  bool holds_pairs = false;
};

class MeasureWriter {
 public:
  MeasureWriter(const Side& queries, const Side& references, size_t features)
      : queries_(Flushed(queries.columns)),
        references_(Flushed(references.columns)),
        zeros_(AsNumber(Pick(queries_, 0, 1) + Pick(references_, 0, 1) < -HUGE_VAL)),
        features_(features) {}

  bool is_too_long() const { return written_ > kMostBodies || zeros_.graph().size() > kMostSteps; }

  // With the shape of all pairs.
  Tensor ForEachPair(Tensor value) const { return value + zeros_; }

  Tensor BodiesRun() const {
    Tensor total = always_run_;
    for (const auto& [step, count] : sometimes_run_)
      total = total + (AsNumber(Tensor(zeros_.graph(), step)) * count);
    return total;
  }

  Tensor NumberOf(Subtree tree) {
    const Node& node = tree.front();
    if (const std::optional<Variable> variable = VariableOf(node)) return ValueOf(node, *variable);
    if (node.op == Op::kConstant) return Flushed(node.value);
    if (node.op == Op::kFeature) return Pick(queries_, node.number, 1);
    if (node.op == Op::kReduce) {
      Tensor acc = 0;
      for (ListItem item : ListOf(Argument(tree, 0)).items) {
        item.acc = acc;
        acc = Where(item.is_present, RunBody(tree, item), acc);
      }
      return acc;
    }
    const Tensor u = NumberOf(Argument(tree, 0));
    const Tensor v = SignatureOf(node.op).arity == 1 ? u : NumberOf(Argument(tree, 1));
    const Tensor value =
        std::ranges::find(kArithmeticForms, node.op, &ArithmeticForm::op)->value(u, v);
    return IsComparison(node.op) ? value : Flushed(AsFloat(value));
  }

 private:
  Tensor ValueOf(const Node& node, const Variable& variable) const {
    const ListItem& item = bodies_[bodies_.size() - 1 - variable.level];
    if (variable.name == Op::kAccumulator) return item.acc;
    if (variable.name != Op::kPerFeature) return variable.name == Op::kFirst ? item.a : item.b;
    if (item.feature.is_plain())
      return Flushed(node.per_feature[static_cast<size_t>(item.feature.number())]);
    return Take(Flushed(zeros_.graph().Floats(node.per_feature)), AsPlace(item.feature), 0);
  }

  Tensor RunBody(Subtree loop, ListItem item) {
    if (!bodies_.empty()) item.is_present = And(item.is_present, bodies_.back().is_present);
    if (item.is_present.Is(0) || is_too_long()) return 0;
    ++written_;
    ++(item.is_present.is_plain() ? always_run_ : sometimes_run_[item.is_present.step()]);
    bodies_.push_back(item);
    const Tensor value = NumberOf(LastArgument(loop));
    bodies_.pop_back();
    return value;
  }

  ItemList ListOf(Subtree tree) {
    const Op op = tree.front().op;
    if (tree.size() == 1) return ListOfRow(op == Op::kQueryRow ? queries_ : references_);
    ItemList list = ListOf(Argument(tree, 0));
    if (op == Op::kZip) return Zipped(list, ListOf(Argument(tree, 1)));
    for (ListItem& item : list.items) {
      const Tensor value = RunBody(tree, item);
      if (op == Op::kMapcar) item.a = item.b = value;
      if (op == Op::kFilter) item.is_present = And(item.is_present, value);
    }
    list.holds_pairs &= op == Op::kFilter;
    return list;
  }

  ItemList ListOfRow(Tensor row) const {
    ItemList list;
    for (size_t feature = 0; feature < features_; ++feature) {
      const Tensor value = Pick(row, feature, 1);
      list.items.push_back({value, value, static_cast<double>(feature)});
    }
    return list;
  }

  ItemList Zipped(const ItemList& left, const ItemList& right) const {
    if (left.holds_pairs || right.holds_pairs) return left;
    ItemList pairs{Packed(left.items), true};
    const std::vector<ListItem> others = Packed(right.items);
    for (size_t place = 0; place < features_; ++place) {
      ListItem& item = pairs.items[place];
      item.b = others[place].a;
      item.is_present = And(item.is_present, others[place].is_present);
    }
    return pairs;
  }

  // The same plain list, with the items that are present moved to its front.
  std::vector<ListItem> Packed(std::vector<ListItem> items) const {
    if (std::ranges::all_of(items, [](const ListItem& item) { return item.is_present.Is(1); }))
      return items;
    const auto stacked = [&](Tensor ListItem::* part) {
      std::vector<Tensor> all;
      all.reserve(items.size());
      for (const ListItem& item : items)
        all.push_back(
            ForEachPair(part == &ListItem::is_present ? AsNumber(item.*part) : item.*part));
      return Concat(all, 1);
    };
    const Tensor presence = stacked(&ListItem::is_present);
    const Tensor order = PlacesOfLeast(-presence, 1, std::ssize(items));
    const Tensor values = TakeAlong(stacked(&ListItem::a), order, 1);
    const Tensor features = TakeAlong(stacked(&ListItem::feature), order, 1);
    const Tensor length = Sum(presence, 1);
    for (size_t place = 0; place < items.size(); ++place) {
      const Tensor value = Pick(values, place, 1);
      items[place] = {value, value, Pick(features, place, 1), static_cast<double>(place) < length};
    }
    return items;
  }

  Tensor queries_;
  Tensor references_;
  Tensor zeros_;
  size_t features_;
  // From the outermost in.
  std::vector<ListItem> bodies_;
  size_t written_ = 0;
  // How many bodies run for every pair, and how many where each condition's step holds.
  double always_run_ = 0;
  std::map<uint32_t, double> sometimes_run_;
};

// For |t| up to 1.
Tensor CompactWeight(Op kernel, Tensor u) {
  if (kernel == Op::kTriangular) return 1 - u;
  if (kernel == Op::kCosine) return Sin((1 - u) * (std::numbers::pi / 2));
  if (kernel == Op::kTricube) return Pow(1 - (u * u * u), 3);
  if (kernel == Op::kEpanechnikov) return 1 - (u * u);
  return Pow(1 - (u * u), kernel == Op::kBiweight ? 2 : 3);
}

}  // namespace

absl::StatusOr<Tensor> MeasureOf(Subtree program, const Side& queries, const Side& references,
                                 size_t features) {
  MeasureWriter writer(queries, references, features);
  const Tensor t = writer.NumberOf(WithoutHead(program));
  if (writer.is_too_long()) {
    return BadInput(
        "its measure's loops over {} are too long to export. Shorten it with submit --simplify, or "
        "use fewer columns",
        Counted(features, "feature"));
  }
  if (ForeseeCutOff(program, features) == CutOff::kNever) return writer.ForEachPair(t);
  return writer.ForEachPair(Where(static_cast<double>(kMonitorLimit) < writer.BodiesRun(), NAN, t));
}

Tensor CostsUnder(Op kernel, Tensor t) {
  const Tensor u = Where(IsNan(t), HUGE_VAL, Abs(t));
  if (kernel == Op::kLogistic) return u + (2 * Log(1 + Exp(-u)));
  if (kernel == Op::kGaussian) return 0.5 * u * u;
  return Where(u < 1, -Log(CompactWeight(kernel, u)), HUGE_VAL);
}

}  // namespace kgp::graph
