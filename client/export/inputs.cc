#include "client/export/inputs.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numbers>
#include <set>

#include "common/data/cycles.h"
#include "common/data/preprocessing.h"

namespace kgp::graph {
namespace {

// One entry for each item.
template <typename Items, typename Property>
Tensor NumberForEach(Graph& graph, const Items& items, Property property) {
  std::vector<double> numbers;
  std::ranges::transform(items, std::back_inserter(numbers), property);
  return graph.Numbers(numbers);
}

// It is plain if all agree.
template <typename Items, typename Property>
Tensor ConditionForEach(Graph& graph, const Items& items, Property property) {
  std::vector<bool> truths;
  std::ranges::transform(items, std::back_inserter(truths), property);
  if (std::ranges::count(truths, !truths.front()) == 0) return truths.front() ? 1 : 0;
  return graph.Conditions(truths);
}

bool IsNone(const std::vector<bool>& truths) { return std::ranges::count(truths, true) == 0; }

Tensor AnyColumn(Tensor conditions) {
  return conditions.is_plain() ? conditions : 0 < Sum(AsNumber(conditions), 1);
}

Tensor RemainderOf(Tensor value, double period) { return value - (period * Floor(value / period)); }

Tensor CycleOf(v1::Column::Cycle cycle, Tensor time) {
  constexpr double kTurn = 2 * std::numbers::pi;
  const auto wave = [](Tensor angle) { return Floor((Sin(angle) * 1e6) + 0.5) / 1e6; };
  switch (cycle) {
    case v1::Column::CYCLE_WEEKDAY:
      return RemainderOf(Floor(time + kTimeRounding) + 3, 7);
    case v1::Column::CYCLE_HOUR:
      return RemainderOf(Floor(24 * (time + kTimeRounding)), 24);
    case v1::Column::CYCLE_DAY_SINE:
      return wave(kTurn * RemainderOf(time, 1));
    case v1::Column::CYCLE_DAY_COSINE:
      return wave((kTurn * RemainderOf(time, 1)) + (kTurn / 4));
    case v1::Column::CYCLE_YEAR_SINE:
      return wave(kTurn * time / kDaysInYear);
    default:
      return wave((kTurn * time / kDaysInYear) + (kTurn / 4));
  }
}

// `cells` has, for each feature, its column's.
Tensor ValuesOfFeatures(Tensor cells, const v1::Schema& schema,
                        const std::vector<InputColumn>& columns) {
  using Feature = const v1::Column&;
  const auto numbers = [&](auto property) {
    return NumberForEach(cells.graph(), schema.features(), property);
  };
  const auto which = [&](auto property) {
    return ConditionForEach(cells.graph(), schema.features(), property);
  };
  const auto code_of = [&](Feature feature, const std::string& label) -> double {
    const auto column = std::ranges::find(columns, feature.name(), &InputColumn::name);
    if (column == columns.end()) return 0;
    return static_cast<double>(std::ranges::find(column->labels, label) - column->labels.begin());
  };
  const Tensor is_gap = IsNan(cells);
  const Tensor means = numbers(&v1::Column::mean);
  const Tensor fills =
      numbers([](Feature own) { return own.has_fill() ? own.fill() : own.mean(); });
  Tensor values = Where(is_gap, fills, Where(Equal(cells, kNeither), means, cells));
  values = Where(which(&v1::Column::marks_missing), AsNumber(is_gap), values);

  const Tensor is_label =
      Equal(cells, numbers([&](Feature own) { return code_of(own, own.label()); }));
  const Tensor is_other =
      Equal(cells, numbers([&](Feature own) { return code_of(own, own.other_label()); }));
  const Tensor is_third = And(which(&v1::Column::has_other_label), Not(Or(is_label, is_other)));
  values = Where(which(&v1::Column::has_label), Where(is_third, means, AsNumber(is_label)), values);

  std::set<v1::Column::Cycle> cycles;
  for (Feature feature : schema.features()) {
    if (feature.has_cycle()) cycles.insert(feature.cycle());
  }
  for (const v1::Column::Cycle cycle : cycles) {
    values = Where(which([cycle](Feature own) { return own.has_cycle() && own.cycle() == cycle; }),
                   Where(is_gap, CycleValue(cycle, NAN), CycleOf(cycle, cells)), values);
  }
  return values;
}

Tensor StandardisedFeatures(Tensor table, const v1::Schema& schema,
                            const std::vector<InputColumn>& columns) {
  Graph& graph = table.graph();
  std::vector<uint32_t> sources;
  std::vector<bool> counts;
  for (const v1::Column& feature : schema.features()) {
    const auto column = std::ranges::find(columns, feature.name(), &InputColumn::name);
    counts.push_back(column != columns.end() && feature.deviation() > 0);
    sources.push_back(column == columns.end() ? 0
                                              : static_cast<uint32_t>(column - columns.begin()));
  }
  const Tensor values = ValuesOfFeatures(Take(table, graph.Places(sources), 1), schema, columns);
  const Tensor means = NumberForEach(graph, schema.features(), &v1::Column::mean);
  const Tensor deviations = NumberForEach(graph, schema.features(), &v1::Column::deviation);
  // In halves, so that no difference of finite numbers overflows. The mean comes first, since ONNX
  // Runtime would drop the subtraction of a lone tiny one.
  const Tensor standardised = ((means * 0.5) - (values * 0.5)) / (deviations * -0.5);
  return Where(graph.Conditions(counts), AsFloat(standardised), 0);
}

}  // namespace

std::vector<InputColumn> InputColumnsOf(const v1::Schema& schema, const FeatureUse& use) {
  // With no column at all, nothing would say how many rows there are.
  const bool needs_one = IsNone(use.in_any) && !schema.weight_is_exposure();
  std::vector<InputColumn> columns;
  for (const SourceColumn& source : SourceColumns(schema)) {
    const auto is_among = [&source](const std::vector<bool>& used) {
      return std::ranges::any_of(source.features, [&used](int own) { return used[own]; });
    };
    if (!is_among(use.in_any) && !(needs_one && columns.empty())) continue;
    const v1::Column& first = schema.features(source.features.front());
    InputColumn& column =
        columns.emplace_back(InputColumn{source.name, first.form(), first.unit()});
    column.is_for_intervals = !is_among(use.in_predictions);
    for (const int place : source.features) {
      const v1::Column& feature = schema.features(place);
      std::ranges::move(LabelsIn(feature), std::back_inserter(column.labels));
      column.has_rarer_labels |= feature.has_rarer_labels();
      column.had_gaps |= feature.marks_missing();
    }
  }
  if (schema.weight_is_exposure())
    columns.push_back({.name = schema.weight(), .is_exposure = true});
  if (std::ranges::all_of(columns, &InputColumn::is_for_intervals))
    columns.front().is_for_intervals = false;
  return columns;
}

Queries ReadQueries(Graph& graph, const v1::Schema& schema, const FeatureUse& use) {
  using Column = const InputColumn&;
  const std::vector<InputColumn> columns = InputColumnsOf(schema, use);
  const auto which = [&](auto property) { return ConditionForEach(graph, columns, property); };
  const Tensor given = graph.Read(Input::kTable);
  const Tensor is_neither =
      And(which([](Column own) { return own.form == v1::Column::FORM_BOOLEAN; }),
          Equal(given, kNeither));
  const Tensor is_infinite = And(Equal(Abs(given), HUGE_VAL), Not(is_neither));
  const Tensor table = Where(is_infinite, NAN, given);

  const Tensor is_new_label =
      And(which([](Column own) { return !own.labels.empty() && !own.has_rarer_labels; }),
          Equal(table, NumberForEach(graph, columns, [](Column own) {
                  return static_cast<double>(own.labels.size());
                })));
  const Tensor is_new_gap = And(Not(which(&InputColumn::had_gaps)), IsNan(table));
  const Tensor features = StandardisedFeatures(table, schema, columns);
  Queries queries{.all_features = features,
                  .features = Where(graph.Conditions(use.in_predictions), features, 0),
                  .zeros = AsNumber(Pick(table, 0, 1) < -HUGE_VAL),
                  .is_valid = Not(AnyColumn(is_infinite)),
                  .is_novel = AnyColumn(Or(is_neither, Or(is_new_label, is_new_gap)))};
  if (IsNone(use.in_any)) {
    // Its one column is there only to count the rows.
    queries.all_features = queries.features;
    queries.is_novel = 0;
  }
  if (schema.weight_is_exposure()) {
    queries.exposures = Pick(table, columns.size() - 1, 1);
    queries.is_valid = And(queries.is_valid, 0 <= queries.exposures);
  }
  return queries;
}

}  // namespace kgp::graph
