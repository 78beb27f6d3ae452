#include "common/selection/backtest.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <optional>
#include <set>

#include "common/data/classes.h"
#include "common/data/limits.h"
#include "common/data/schema.h"
#include "common/data/shard.h"
#include "common/selection/splitting.h"
#include "common/spec/spec.h"

namespace kgp {
namespace {

// A mistyped year must not stretch the training period over all the dates to come.
float LastDateButStrays(std::span<const float> column) {
  std::vector<float> sorted(column.begin(), column.end());
  std::ranges::sort(sorted);
  const size_t few = 1 + (sorted.size() / 50);
  const float late = sorted[sorted.size() - 1 - few];
  return *(std::ranges::upper_bound(sorted, late + ((late - sorted[few]) / 2)) - 1);
}

// The latest first, since those are likelier to say when a row arose than a birth is.
std::vector<v1::Backtest> DatesOf(const v1::Schema& schema, const Rows& training) {
  std::vector<v1::Backtest> all;
  for (int index = 0; index < schema.features_size(); ++index) {
    const v1::Column& feature = schema.features(index);
    if (feature.form() != v1::Column::FORM_DATE || !feature.has_fill()) continue;
    all.emplace_back().set_feature(index);
    all.back().set_end(Restore(feature, LastDateButStrays(training.column(index))));
  }
  std::ranges::stable_sort(all, std::greater(), &v1::Backtest::end);
  return all;
}

// Half are the last of them, since a forecast leans on those, and the others are drawn.
RowNumbers ReferencesAmong(std::span<const uint32_t> by_date, size_t limit, Random& random) {
  const size_t last = std::min(by_date.size(), limit / 2);
  RowNumbers rows = Gather(RowNumbers(by_date.begin(), by_date.end()),
                           SampleRows(by_date.size() - last, limit - last, random));
  std::ranges::copy(by_date.last(last), std::back_inserter(rows));
  return rows;
}

// One task fits each member.
size_t MostReferences(const v1::RunSpec& spec, const v1::Schema& schema, const Rows& training) {
  const size_t affordable = spec.effort() == "quick" ? kSelectionRows / 2 : kSelectionRows;
  return std::min({HasClasses(schema.target()) ? affordable / 2 : affordable,
                   ExactRows(spec, training.features()),
                   RowsThatFit(kMaxShardBytes, 2 * training.features()) / 2});
}

Validation PeriodOf(const v1::Schema& schema, const Rows& training,
                    std::span<const uint32_t> by_date, Range later, size_t limit, Random& random) {
  RowNumbers scored = SampleRows(later.size(), std::min(limit, kSampleRows) / 2, random);
  for (uint32_t& row : scored) row = by_date[later.begin + row];
  RowNumbers all = ReferencesAmong(by_date.first(later.begin), limit, random);
  // So the later dates lie beyond the ranks' ends, as those of a forecast do.
  const auto ranks = std::make_shared<const Ranks>(Gather(training, all), schema);
  const Fold fold{{all.size(), all.size() + scored.size()}};
  all.insert(all.end(), scored.begin(), scored.end());
  return {scored, {{all, {fold}, IndicesIn({0, scored.size()})}}, ranks};
}

std::optional<BacktestPlan> PlanBacktest(const v1::Backtest& dates, const v1::RunSpec& spec,
                                         const v1::Schema& schema, const Rows& training,
                                         const RowNumbers& rows) {
  constexpr size_t kFewestRows = 10;
  const v1::Column& feature = schema.features(static_cast<int>(dates.feature()));
  const auto date_of = [column = training.column(dates.feature())](uint32_t row) {
    return column[row];
  };
  RowNumbers by_date = rows;
  std::ranges::stable_sort(by_date, {}, date_of);
  // One period may be a fluke, so there are two. Rows of one date stay on one side of a cut.
  std::set<size_t> edges = {by_date.size()};
  for (const size_t quarter : {2, 3}) {
    const size_t wanted = quarter * by_date.size() / 4;
    const auto same = std::ranges::equal_range(by_date, date_of(by_date[wanted]), {}, date_of);
    const auto first = static_cast<size_t>(same.begin() - by_date.begin());
    const size_t edge = 2 * first >= wanted ? first : first + same.size();
    if (edge >= kFewestRows && edge + kFewestRows <= by_date.size()) edges.insert(edge);
  }
  if (edges.size() < 2) return std::nullopt;

  BacktestPlan plan{dates};
  Random random(spec.seed(), Purpose::kScoredRows);
  for (auto edge = edges.begin(); *edge < by_date.size(); ++edge) {
    plan.dates.add_cuts(Restore(feature, date_of(by_date[*edge - 1])));
    plan.periods.push_back(PeriodOf(schema, training, by_date, {*edge, *std::next(edge)},
                                    MostReferences(spec, schema, training), random));
    std::ranges::copy(plan.periods.back().rows, std::back_inserter(plan.rows));
  }
  return plan;
}

}  // namespace

std::vector<BacktestPlan> PlanBacktests(const v1::RunSpec& spec, const v1::Schema& schema,
                                        const Rows& training, const RowNumbers& rows) {
  constexpr size_t kMostDates = 3;
  std::vector<BacktestPlan> plans;
  for (const v1::Backtest& dates : DatesOf(schema, training)) {
    if (IsInTime(spec) || plans.size() == kMostDates) break;
    if (std::optional<BacktestPlan> plan = PlanBacktest(dates, spec, schema, training, rows))
      plans.push_back(*std::move(plan));
  }
  return plans;
}

}  // namespace kgp
