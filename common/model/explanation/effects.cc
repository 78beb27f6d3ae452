#include "common/model/explanation/effects.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/data/cycles.h"
#include "common/data/sampling.h"
#include "common/data/schema.h"
#include "common/measure/head.h"
#include "common/model/cross_fits.h"
#include "common/model/explanation/scores.h"

namespace kgp {
namespace {

float LevelValue(const v1::Column& feature, const Level& level) {
  const double cell = ReadsLabels(feature) ? 0 : level.value;
  const double value =
      FeatureValues(feature, {.values = {&cell, 1}, .labels = {&level.label, 1}}).front();
  return static_cast<float>(Standardise(feature, value));
}

// Point after point, each mean less its own mean over the points.
std::vector<double> CentredMeans(const Effect& effect) {
  std::vector<double> centred;
  for (const EffectPoint& point : effect.points) {
    for (size_t output = 0; output < point.means.size(); ++output) {
      double& own = centred.emplace_back(point.means[output]);
      for (const EffectPoint& other : effect.points)
        own -= other.means[output] / static_cast<double>(effect.points.size());
    }
  }
  return centred;
}

// Whole groups, of about this fraction of the rows.
std::vector<uint32_t> Subsample(const Rows& training, double fraction, Random& random) {
  return SplitRows(training.count(), 1 - fraction, random, {training.groups()}).kept;
}

}  // namespace

std::vector<Level> QuantileLevels(const Predictor& predictor, const v1::Schema& schema,
                                  const SourceColumn& column, double tail, size_t intervals) {
  const Rows& rows = predictor.typical();
  const int first = column.features.front();
  const int last = column.features.back();
  const bool has_mark = last != first && schema.features(last).marks_missing();
  std::vector<float> known;
  for (size_t row = 0; row < rows.count(); ++row) {
    if (!has_mark || rows.column(last)[row] <= 0) known.push_back(rows.column(first)[row]);
  }
  std::ranges::sort(known);
  std::vector<Level> levels;
  for (size_t step = 0; step <= intervals && !known.empty(); ++step) {
    const double fraction =
        std::lerp(tail, 1 - tail, static_cast<double>(step) / static_cast<double>(intervals));
    float cell = known[std::llround(fraction * static_cast<double>(known.size() - 1))];
    // A prototype may have 0.67 children, but a knot is a value that some row had.
    if (predictor.is_compact())
      cell = std::ranges::min(predictor.ranks().knots(first), {}, [cell](const auto& knot) {
               return std::abs(knot.value - cell);
             }).value;
    const double value = Restore(schema.features(first), cell);
    if (levels.empty() || value != levels.back().value) levels.push_back({value});
  }
  return levels;
}

std::vector<Level> LabelLevels(const Predictor& predictor, const v1::Schema& schema,
                               const SourceColumn& column, size_t most) {
  // Fewer show no effect, and their label may name a person.
  constexpr int kFewestRows = 3;
  std::vector<Level> levels;
  for (const int index : column.features) {
    const v1::Column& feature = schema.features(index);
    const std::span<const float> values = predictor.typical().column(index);
    const std::vector<std::string> labels = LabelsIn(feature);
    for (size_t code = 0; code < labels.size() && levels.size() < most; ++code) {
      const Level level{.label = labels[code]};
      const float value =
          feature.has_labels() ? static_cast<float>(code) : LevelValue(feature, level);
      if (levels.size() < 2 || std::ranges::count(values, value) >= kFewestRows)
        levels.push_back(level);
    }
  }
  return levels;
}

void SetLevel(const v1::Schema& schema, const SourceColumn& column, const Level& level,
              Rows& rows) {
  for (const int index : column.features) {
    const v1::Column& feature = schema.features(index);
    if (IsShortCycle(feature)) continue;
    std::ranges::fill(rows.column(index), LevelValue(feature, level));
  }
}

std::vector<bool> RowsNear(const Predictor& predictor, const v1::Schema& schema,
                           const SourceColumn& column, const Level& level) {
  const Rows& rows = predictor.typical();
  const size_t reach = column.type == ColumnType::kCategory ? 0 : rows.count() / 20;
  std::vector<bool> is_near(rows.count(), true);
  for (const int feature : column.features) {
    if (schema.features(feature).has_cycle()) continue;
    const float value = LevelValue(schema.features(feature), level);
    std::vector<float> sorted(rows.column(feature).begin(), rows.column(feature).end());
    std::ranges::sort(sorted);
    // Restoring and standardising a level may have rounded it.
    constexpr float kRounding = 1e-5F;
    const size_t middle = (std::ranges::lower_bound(sorted, value - kRounding) - sorted.begin() +
                           (std::ranges::upper_bound(sorted, value + kRounding) - sorted.begin())) /
                          2;
    const float least = reach == 0 ? value : sorted[middle - std::min(middle, reach)];
    const float most = reach == 0 ? value : sorted[std::min(middle + reach, sorted.size() - 1)];
    for (size_t row = 0; row < rows.count(); ++row) {
      const float own = rows.column(feature)[row];
      if (own < least - kRounding || own > most + kRounding) is_near[row] = false;
    }
  }
  return is_near;
}

Effect EffectOf(const Predictor& predictor, const v1::Schema& schema, const SourceColumn& column,
                std::span<const Level> levels, const Rows& probes) {
  Effect effect{column};
  if (levels.empty() || probes.count() == 0) return effect;
  // Each probe takes the levels in turn, so that a row differs from the last in one column.
  std::vector<uint32_t> repeated;
  for (uint32_t probe = 0; probe < probes.count(); ++probe)
    repeated.insert(repeated.end(), levels.size(), probe);
  Rows rows = Gather(probes, repeated);
  for (size_t level = 0; level < levels.size(); ++level) {
    Rows own = probes;
    SetLevel(schema, column, levels[level], own);
    for (const int feature : column.features) {
      for (size_t probe = 0; probe < probes.count(); ++probe)
        rows.column(feature)[(probe * levels.size()) + level] = own.column(feature)[probe];
    }
  }
  const std::vector<double> outputs = OutputsOf(predictor, rows, Succession::kInSteps);
  const size_t each = outputs.size() / rows.count();
  for (size_t level = 0; level < levels.size(); ++level) {
    EffectPoint point{levels[level]};
    for (size_t output = 0; output < each; ++output) {
      std::vector<double> own;
      for (size_t row = level; row < rows.count(); row += levels.size())
        own.push_back(outputs[(row * each) + output]);
      point.means.push_back(FiniteMean(std::move(own)));
    }
    if (!std::isnan(point.means.front())) effect.points.push_back(std::move(point));
  }
  return effect;
}

void AddStandardErrors(const Predictor& predictor, const v1::Schema& schema, const Rows& probes,
                       std::span<Effect> effects) {
  constexpr size_t kFits = 10;
  constexpr double kWorkForFit = 2e10;
  constexpr size_t kMostRows = 4000;
  if (predictor.is_compact() || IsDirect(predictor.program())) return;
  const auto rows = static_cast<double>(predictor.training().count());
  const double fraction = std::min(
      0.8, static_cast<double>(std::min(RowsWithin(predictor, kWorkForFit), kMostRows)) / rows);
  Random random(2, Purpose::kExplainedRows);
  // By effect, and then by fit.
  std::vector<std::vector<std::vector<double>>> samples(effects.size());
  for (size_t count = 0; count < kFits; ++count) {
    const absl::StatusOr<Predictor> fit =
        predictor.FittedTo({.partitions = {Subsample(predictor.training(), fraction, random)}});
    for (size_t place = 0; place < effects.size() && fit.ok(); ++place) {
      std::vector<Level> levels;
      for (const EffectPoint& point : effects[place].points) levels.push_back(point.level);
      const Effect own = EffectOf(*fit, schema, effects[place].column, levels, probes);
      if (own.points.size() == levels.size()) samples[place].push_back(CentredMeans(own));
    }
  }
  for (size_t place = 0; place < effects.size(); ++place) {
    const auto fits = static_cast<double>(samples[place].size());
    if (2 * fits < kFits) continue;
    size_t next = 0;
    for (EffectPoint& point : effects[place].points) {
      for (; point.standard_errors.size() < point.means.size(); ++next) {
        std::vector<double> values;
        for (const std::vector<double>& sample : samples[place]) values.push_back(sample[next]);
        point.standard_errors.push_back(DescribeColumn("", values).deviation() *
                                        std::sqrt(fits / (fits - 1) * fraction / (1 - fraction)));
      }
    }
  }
}

}  // namespace kgp
