#include "common/data/preprocessing.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "common/data/cycles.h"
#include "common/data/schema.h"

namespace kgp {
namespace {

std::vector<v1::Column> NumberFeatures(const TypedColumn& column, bool has_cycles) {
  std::vector<double> known;
  known.reserve(column.values.size());
  std::ranges::copy_if(column.values, std::back_inserter(known),
                       [](double value) { return !std::isnan(value); });
  if (known.empty()) return {};
  const auto median = known.begin() + (std::ssize(known) / 2);
  std::ranges::nth_element(known, median);
  std::vector<v1::Column> features(1);
  features.front().set_fill(*median);
  if (has_cycles) {
    for (const v1::Column::Cycle cycle : CyclesIn(known)) features.emplace_back().set_cycle(cycle);
  }
  if (known.size() < column.values.size()) features.emplace_back().set_marks_missing(true);
  return features;
}

// The commonest first. Among equals, the order of the rows plays no part.
std::vector<std::string> RankedLabels(const TypedColumn& column) {
  std::vector<std::pair<int64_t, std::string>> ranking;
  ranking.reserve(column.labels.size());
  for (const std::string& label : column.labels) ranking.emplace_back(0, label);
  for (const double place : column.values) --ranking[static_cast<size_t>(place)].first;
  // A label that only test rows have must leave no trace.
  std::erase_if(ranking, [](const auto& entry) { return entry.first == 0; });
  std::ranges::sort(ranking);
  std::vector<std::string> labels(ranking.size());
  std::ranges::transform(ranking, labels.begin(), [](const auto& entry) { return entry.second; });
  return labels;
}

std::vector<v1::Column> CategoryFeatures(const TypedColumn& column, bool has_codes) {
  const std::vector<std::string> ranking = RankedLabels(column);
  if (has_codes && ranking.size() > 2) {
    v1::Column feature;
    AddLabels(column, feature);
    if (feature.has_labels()) return {feature};
  }

  // With two labels, the second feature would repeat the first.
  std::vector<v1::Column> features(ranking.size() == 2 ? 1 : std::min(ranking.size(), kMaxLabels));
  for (size_t rank = 0; rank < features.size(); ++rank) features[rank].set_label(ranking[rank]);
  if (ranking.size() > kMaxLabels) features.front().set_has_rarer_labels(true);
  if (ranking.size() == 2) features.front().set_other_label(ranking.back());
  return features;
}

std::vector<double> CodesOf(const v1::Column& feature, const TypedColumn& column) {
  std::unordered_map<std::string_view, size_t> known;
  for (const std::string& text : feature.labels().texts()) known.emplace(text, known.size());
  std::vector<double> codes;
  codes.reserve(column.values.size());
  for (const double place : column.values) {
    const auto found = known.find(column.labels[static_cast<size_t>(place)]);
    codes.push_back(static_cast<double>(found == known.end() ? CodeCount(feature) : found->second));
  }
  return codes;
}

double LabelValue(const v1::Column& feature, const std::string& label) {
  if (label == feature.label()) return 1;
  return feature.has_other_label() && label != feature.other_label() ? feature.mean() : 0;
}

std::vector<double> StandardisedValues(const v1::Column& feature,
                                       std::span<const TypedColumn> columns) {
  std::vector<double> values =
      FeatureValues(feature, *std::ranges::find(columns, feature.name(), &TypedColumn::name));
  for (double& value : values) value = Standardise(feature, value);
  return values;
}

ColumnType TypeBehind(const v1::Column& feature) {
  if (ReadsLabels(feature)) return ColumnType::kCategory;
  return feature.form() == v1::Column::FORM_DATE ? ColumnType::kTime : ColumnType::kNumber;
}

}  // namespace

std::vector<v1::Column> FitPreprocessing(const TypedColumn& column, Preprocessing preprocessing) {
  const bool is_typed = preprocessing == Preprocessing::kTyped;
  std::vector<v1::Column> features =
      column.type == ColumnType::kCategory
          ? CategoryFeatures(column, is_typed)
          : NumberFeatures(column, is_typed && column.type == ColumnType::kTime);
  for (v1::Column& feature : features) {
    feature.MergeFrom(DescribeColumn(std::string(column.name), FeatureValues(feature, column)));
    feature.set_form(column.form);
    feature.set_unit(std::string(column.unit));
    if ((preprocessing == Preprocessing::kUnscaled || CodeCount(feature) > 0) &&
        (feature.deviation() > 0 || feature.fill() != 0)) {
      feature.set_mean(0);
      feature.set_deviation(1);
    }
  }
  std::erase_if(features, [](const v1::Column& feature) { return feature.deviation() == 0; });
  return features;
}

void AddLabels(const TypedColumn& column, v1::Column& feature) {
  // The labels travel with the schema, in one message.
  constexpr size_t kMostBytes = size_t{1} << 20;
  const std::vector<std::string> old = LabelsIn(feature);
  const std::unordered_set<std::string_view> known(old.begin(), old.end());
  size_t bytes = 0;
  for (const std::string& label : old) bytes += label.size();
  for (const std::string& label : RankedLabels(column)) {
    if (known.contains(label)) continue;
    bytes += label.size();
    if (bytes <= kMostBytes && CodeCount(feature) < kMaxCodes) {
      feature.mutable_labels()->add_texts(label);
    } else {
      feature.set_has_rarer_labels(true);
    }
  }
}

std::vector<std::string> LabelsIn(const v1::Column& feature) {
  std::vector<std::string> labels(feature.labels().texts().begin(), feature.labels().texts().end());
  if (feature.has_label()) labels.push_back(feature.label());
  if (feature.has_other_label()) labels.push_back(feature.other_label());
  return labels;
}

std::vector<double> FeatureValues(const v1::Column& feature, const TypedColumn& column) {
  if (feature.has_labels()) return CodesOf(feature, column);
  std::vector<double> values(column.values.begin(), column.values.end());
  for (double& value : values) {
    if (feature.has_label()) {
      value = LabelValue(feature, column.labels[static_cast<size_t>(value)]);
    } else if (feature.has_cycle()) {
      value = CycleValue(feature.cycle(), value);
    } else if (feature.marks_missing()) {
      value = std::isnan(value) ? 1 : 0;
    } else if (std::isnan(value)) {
      value = feature.has_fill() ? feature.fill() : feature.mean();
    } else if (value == kNeither) {
      value = feature.mean();
    }
  }
  return values;
}

Rows Preprocess(const v1::Schema& schema, std::span<const TypedColumn> columns, size_t rows) {
  Rows features(rows, schema.features().size());
  for (int index = 0; index < schema.features_size(); ++index) {
    std::ranges::transform(StandardisedValues(schema.features(index), columns),
                           features.column(index).begin(),
                           [](double value) { return static_cast<float>(value); });
  }
  return features;
}

std::vector<double> PreprocessInDoubles(const v1::Schema& schema,
                                        std::span<const TypedColumn> columns, size_t rows) {
  std::vector<double> all(rows * schema.features_size());
  for (int index = 0; index < schema.features_size(); ++index) {
    const std::vector<double> values = StandardisedValues(schema.features(index), columns);
    for (size_t row = 0; row < rows; ++row)
      all[(row * schema.features_size()) + index] = values[row];
  }
  return all;
}

std::vector<SourceColumn> SourceColumns(const v1::Schema& schema) {
  std::vector<SourceColumn> columns;
  for (int index = 0; index < schema.features_size(); ++index) {
    const v1::Column& feature = schema.features(index);
    if (columns.empty() || columns.back().name != feature.name())
      columns.push_back({feature.name(), TypeBehind(feature)});
    columns.back().features.push_back(index);
  }
  return columns;
}

}  // namespace kgp
