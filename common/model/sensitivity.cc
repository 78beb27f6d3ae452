#include "common/model/sensitivity.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>

#include "common/base/random.h"
#include "common/data/schema.h"

namespace kgp {
namespace {

constexpr size_t kFewestProbes = 32;
constexpr size_t kMostProbes = 1000;
constexpr size_t kEffectProbes = 100;
constexpr size_t kEffectIntervals = 20;
constexpr size_t kEffectLabels = 10;

// Fewer of a larger table, so that predicting them once for each feature takes seconds.
size_t ProbeCount(const Predictor& predictor) {
  constexpr size_t kWork = 1'000'000'000;
  const size_t features = predictor.training().features();
  const size_t each = predictor.partitioning().partitions.front().size() * features * features;
  return std::clamp(kWork / each, kFewestProbes, kMostProbes);
}

// Over the probes that have an answer.
std::optional<double> MeanOf(std::vector<double> values) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  return values.empty() ? std::nullopt : std::optional(DescribeColumn("", values).mean());
}

std::vector<EffectPoint> LabelPoints(const v1::Schema& schema, const SourceColumn& column) {
  std::vector<EffectPoint> points;
  for (const int index : column.features) {
    for (const std::string& label : LabelsIn(schema.features(index))) {
      if (points.size() < kEffectLabels) points.push_back({.label = label});
    }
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

Sensitivity::Sensitivity(const Predictor& predictor, const v1::Schema& schema)
    : training_(predictor.training()), schema_(schema) {
  if (IsQuickToFit(predictor)) fits_ = CrossFitsOf(predictor, ProbeCount(predictor));
  if (!fits_.empty()) return;
  Random random(0, Purpose::kExplainedRows);
  fits_.push_back({predictor, random.Sample(ProbeCount(predictor), training_.count())});
}

std::vector<double> Sensitivity::Probe(size_t count,
                                       const std::function<void(Rows&)>& change) const {
  std::vector<double> predictions;
  for (const CrossFit& fit : fits_) {
    const size_t own = std::min(fit.rows.size(), count / fits_.size());
    Rows probes = Gather(training_, std::span(fit.rows).first(own));
    change(probes);
    const Predictions own_predictions = fit.predictor.Predict(probes);
    const std::vector<double>& values =
        classes() > 0 ? own_predictions.probabilities : own_predictions.values;
    predictions.insert(predictions.end(), values.begin(), values.end());
  }
  return predictions;
}

std::vector<Importance> Sensitivity::Importances() const {
  const std::vector<double> before = Probe(SIZE_MAX, [](Rows&) {});
  std::vector<Importance> importances;
  double total = 0;
  for (const SourceColumn& column : SourceColumns(schema_)) {
    // Every column takes its values from the same rows.
    Random random(1, Purpose::kExplainedRows);
    std::vector<double> changes = Probe(SIZE_MAX, [&](Rows& probes) {
      const Rows donors = Gather(training_, random.Sample(probes.count(), training_.count()));
      for (const int feature : column.features)
        std::ranges::copy(donors.column(feature), probes.column(feature).begin());
    });
    std::ranges::transform(changes, before, changes.begin(),
                           [](double now, double then) { return std::abs(now - then); });
    // What one class loses, others gain.
    importances.push_back(
        {column, MeanOf(changes).value_or(0) * std::max(1.0, static_cast<double>(classes()) / 2)});
    total += importances.back().change;
  }
  for (Importance& importance : importances)
    importance.share = total > 0 ? importance.change / total : 0;
  std::ranges::stable_sort(importances, std::greater(), &Importance::change);
  return importances;
}

std::vector<EffectPoint> Sensitivity::EffectOf(const SourceColumn& column) const {
  std::vector<EffectPoint> points = column.type == ColumnType::kCategory
                                        ? LabelPoints(schema_, column)
                                        : QuantilePoints(training_, schema_, column);
  for (EffectPoint& point : points) {
    std::vector<double> predictions = Probe(kEffectProbes, [&](Rows& probes) {
      for (const int index : column.features) {
        const v1::Column& feature = schema_.features(index);
        // Each probe keeps its hour and weekday, which would hide the trend and the season.
        if (feature.has_cycle() && feature.cycle() < v1::Column::CYCLE_YEAR_SINE) continue;
        const double cell = ReadsLabels(feature) ? 0 : point.value;
        const double value =
            FeatureValues(feature, {.values = {&cell, 1}, .labels = {&point.label, 1}}).front();
        std::ranges::fill(probes.column(index), static_cast<float>(Standardise(feature, value)));
      }
    });
    std::erase_if(predictions, [](double value) { return std::isnan(value); });
    point.prediction = MeanOf(predictions).value_or(NAN);
    point.probabilities.resize(classes());
    for (size_t place = 0; place < predictions.size() && classes() > 0; ++place)
      point.probabilities[place % classes()] += predictions[place] *
                                                static_cast<double>(classes()) /
                                                static_cast<double>(predictions.size());
  }
  std::erase_if(points, [](const EffectPoint& point) { return std::isnan(point.prediction); });
  return points;
}

}  // namespace kgp
