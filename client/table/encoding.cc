#include "client/table/encoding.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "client/table/value_reader.h"
#include "common/data/schema.h"

namespace kgp {
namespace {

std::vector<v1::Column> NumberFeatures(const TableColumn& column) {
  std::vector<double> known;
  std::ranges::copy_if(column.values, std::back_inserter(known),
                       [](double value) { return !std::isnan(value); });
  if (known.empty()) return {};
  const auto median = known.begin() + (std::ssize(known) / 2);
  std::ranges::nth_element(known, median);
  std::vector<v1::Column> features(2);
  features[0].set_fill(*median);
  features[1].set_marks_missing(true);
  return features;
}

// The commonest first. Among equals, the order of the rows plays no part.
std::vector<v1::Column> CategoryFeatures(const TableColumn& column) {
  std::vector<std::pair<int64_t, std::string>> ranking;
  ranking.reserve(column.labels.size());
  for (const std::string& label : column.labels) ranking.emplace_back(0, label);
  for (const double place : column.values) --ranking[static_cast<size_t>(place)].first;
  // A label that only test rows have must leave no trace.
  std::erase_if(ranking, [](const auto& entry) { return entry.first == 0; });
  std::ranges::sort(ranking);
  // With two labels, the second feature would repeat the first.
  std::vector<v1::Column> features(ranking.size() == 2 ? 1 : std::min(ranking.size(), kMaxLabels));
  for (size_t rank = 0; rank < features.size(); ++rank)
    features[rank].set_label(ranking[rank].second);
  if (ranking.size() == 2) features.front().set_other_label(ranking.back().second);
  return features;
}

double LabelValue(const v1::Column& feature, const std::string& label) {
  if (label == feature.label()) return 1;
  return feature.has_other_label() && label != feature.other_label() ? feature.mean() : 0;
}

}  // namespace

std::vector<v1::Column> FeaturesFor(const TableColumn& column, bool standardises) {
  std::vector<v1::Column> features =
      column.reading == Reading::kCategory ? CategoryFeatures(column) : NumberFeatures(column);
  for (v1::Column& feature : features) {
    feature.MergeFrom(DescribeColumn(column.name, FeatureValues(feature, column)));
    feature.set_form(column.form.form);
    feature.set_unit(column.form.unit);
    if (!standardises && (feature.deviation() > 0 || feature.fill() != 0)) {
      feature.set_mean(0);
      feature.set_deviation(1);
    }
  }
  std::erase_if(features, [](const v1::Column& feature) { return feature.deviation() == 0; });
  return features;
}

std::vector<double> FeatureValues(const v1::Column& feature, const TableColumn& column) {
  std::vector<double> values = column.values;
  for (double& value : values) {
    if (feature.has_label()) {
      value = LabelValue(feature, column.labels[static_cast<size_t>(value)]);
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

}  // namespace kgp
