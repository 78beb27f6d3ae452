#include "common/model/sensitivity.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "common/base/random.h"
#include "common/data/schema.h"

namespace kgp {
namespace {

constexpr size_t kEffectIntervals = 20;
constexpr size_t kEffectLabels = 10;

// In random order. Fewer of a larger table, so that predicting them once for each feature takes
// seconds.
Rows ProbeRows(const Predictor& predictor, size_t most) {
  constexpr size_t kWork = 1'000'000'000;
  constexpr size_t kFewest = 32;
  const Rows& training = predictor.training();
  const size_t each =
      predictor.partition().cells.front().size() * training.features() * training.features();
  Random random(0, Purpose::kExplainedRows);
  return Gather(training, random.Sample(std::clamp(kWork / each, kFewest, most), training.count()));
}

// Finite values have a finite mean.
double MeanOf(const std::vector<double>& values) { return DescribeColumn("", values).mean(); }

std::vector<EffectPoint> LabelPoints(const v1::Schema& schema, const SourceColumn& column) {
  std::vector<EffectPoint> points;
  for (const int index : column.features) {
    const v1::Column& feature = schema.features(index);
    if (points.size() < kEffectLabels) points.push_back({.label = feature.label()});
    if (feature.has_other_label()) points.push_back({.label = feature.other_label()});
  }
  return points;
}

std::vector<EffectPoint> QuantilePoints(const Rows& training, const v1::Schema& schema,
                                        const SourceColumn& column) {
  const int first = column.features.front();
  const int last = column.features.back();
  const bool has_mark = last != first && schema.features(last).marks_missing();
  std::vector<float> known;
  for (size_t row = 0; row < training.count(); ++row) {
    if (!has_mark || training.column(last)[row] <= 0) known.push_back(training.column(first)[row]);
  }
  std::ranges::sort(known);
  std::vector<EffectPoint> points;
  for (size_t step = 0; step <= kEffectIntervals && !known.empty(); ++step) {
    const double value =
        Restore(schema.features(first), known[step * (known.size() - 1) / kEffectIntervals]);
    if (points.empty() || value != points.back().value) points.push_back({value});
  }
  return points;
}

}  // namespace

std::vector<SourceColumn> SourceColumns(const v1::Schema& schema) {
  std::vector<SourceColumn> columns;
  for (int feature = 0; feature < schema.features_size(); ++feature) {
    const std::string& name = schema.features(feature).name();
    if (columns.empty() || columns.back().name != name) columns.push_back({name});
    columns.back().features.push_back(feature);
  }
  return columns;
}

std::vector<Importance> ImportancesOf(const Predictor& predictor, const v1::Schema& schema) {
  const Rows probes = ProbeRows(predictor, 1000);
  const std::vector<double> before = predictor.Predict(probes).values;
  std::vector<Importance> importances;
  double total = 0;
  for (const SourceColumn& column : SourceColumns(schema)) {
    Rows swapped = probes;
    for (const int feature : column.features)
      std::ranges::rotate(swapped.column(feature), swapped.column(feature).begin() + 1);
    std::vector<double> changes = predictor.Predict(swapped).values;
    std::ranges::transform(changes, before, changes.begin(),
                           [](double now, double then) { return std::abs(now - then); });
    importances.push_back({column, MeanOf(changes)});
    total += importances.back().change;
  }
  for (Importance& importance : importances)
    importance.share = total > 0 ? importance.change / total : 0;
  std::ranges::stable_sort(importances, std::greater(), &Importance::change);
  return importances;
}

std::vector<EffectPoint> EffectOf(const Predictor& predictor, const v1::Schema& schema,
                                  const SourceColumn& column) {
  std::vector<EffectPoint> points = schema.features(column.features.front()).has_label()
                                        ? LabelPoints(schema, column)
                                        : QuantilePoints(predictor.training(), schema, column);
  Rows probes = ProbeRows(predictor, 100);
  for (EffectPoint& point : points) {
    for (const int index : column.features) {
      const v1::Column& feature = schema.features(index);
      double value = index == column.features.front() ? point.value : 0;
      if (feature.has_label()) value = feature.label() == point.label ? 1 : 0;
      std::ranges::fill(probes.column(index), static_cast<float>(Standardise(feature, value)));
    }
    point.prediction = MeanOf(predictor.Predict(probes).values);
  }
  return points;
}

}  // namespace kgp
