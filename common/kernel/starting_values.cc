#include "common/kernel/starting_values.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/data/classes.h"
#include "common/data/schema.h"

namespace kgp {
namespace {

Program Evenly(double total, const Setting& setting) {
  const auto each = static_cast<float>(total / static_cast<double>(setting.features));
  return {{Op::kPerFeature, 0, std::vector(setting.features, each)}};
}

Program Only(const std::vector<uint32_t>& features, float value, const Setting& setting) {
  Program constant = Evenly(0, setting);
  for (const uint32_t feature : features) constant.front().per_feature[feature] = value;
  return constant;
}

double RestOf(const Setting& setting) { return std::clamp(setting.unexplained / 2, 1e-6, 0.1); }

// The most relevant of a few.
uint32_t DrawFeature(size_t features, std::span<const double> relevance, Random& random) {
  size_t best = random.Below(features);
  for (size_t draw = 0; draw < relevance.size() / 5; ++draw) {
    const size_t other = random.Below(features);
    if (relevance[other] > relevance[best]) best = other;
  }
  return static_cast<uint32_t>(best);
}

// Two or three of the features that have a logarithm, with odds in proportion to their relevance.
// A few make a ratio that people can read, and the prior on a direction grows with its features.
std::vector<uint32_t> DrawFactors(const Setting& setting, std::span<const double> relevance,
                                  Random& random) {
  std::vector<std::pair<double, uint32_t>> arrivals;
  for (uint32_t feature = 0; feature < setting.log_scales.size(); ++feature) {
    const double odds = relevance.empty() ? 1 : relevance[feature] + 1e-9;
    if (setting.log_scales[feature] > 0)
      arrivals.emplace_back(-std::log1p(-random.Unit()) / odds, feature);
  }
  std::ranges::sort(arrivals);
  arrivals.resize(std::min<size_t>(arrivals.size(), random.Chance(0.3) ? 3 : 2));
  std::vector<uint32_t> features(arrivals.size());
  std::ranges::transform(arrivals, features.begin(),
                         [](const auto& arrival) { return arrival.second; });
  return features;
}

}  // namespace

Setting SettingFor(const v1::Schema& schema, const Rows& rows) {
  Setting setting{.features = rows.features(), .is_for_numbers = !HasClasses(schema.target())};
  setting.rows = rows.count();
  double skewness = 0;
  for (const double target : rows.targets()) skewness += target * target * target;
  setting.has_skewed_target =
      setting.is_for_numbers && skewness > 0.3 * static_cast<double>(rows.count());
  setting.least_target = std::ranges::min(rows.targets());
  const v1::Column& target = schema.target();
  const ptrdiff_t at_least = std::ranges::count(rows.targets(), setting.least_target);
  const bool is_often_zero =
      target.range() == v1::TARGET_RANGE_NON_NEGATIVE && 20 * at_least > std::ssize(rows.targets());
  setting.has_counts_or_claims = setting.has_skewed_target && !target.has_transform() &&
                                 (target.range() == v1::TARGET_RANGE_COUNT || is_often_zero);
  setting.has_rare_events =
      setting.has_counts_or_claims && 2 * at_least > std::ssize(rows.targets());
  for (int index = 0; index < schema.features_size(); ++index) {
    const v1::Column& feature = schema.features(index);
    if (CodeCount(feature) > 0) setting.categories.push_back(index);
    const bool is_positive =
        feature.has_fill() && feature.form() == v1::Column::FORM_UNSPECIFIED &&
        feature.mean() > 0 &&
        Restore(feature, std::ranges::min(rows.column(index))) > 1e-6 * feature.mean();
    setting.log_scales.push_back(
        is_positive ? static_cast<float>(feature.deviation() / feature.mean()) : 0);
  }
  return setting;
}

StartingValues::StartingValues(const Setting& setting, Random& random,
                               std::span<const double> relevance)
    : faint(Evenly(0.05, setting)),
      wide(Evenly(0.5, setting)),
      narrow(Evenly(3, setting)),
      ones(Evenly(static_cast<double>(setting.features), setting)),
      even(wide.front().per_feature.front()),
      rest(static_cast<float>(RestOf(setting))),
      spare(Evenly(RestOf(setting), setting)),
      tilt(ones) {
  // At zero, a squared gap along it would have no slope to follow.
  for (float& factor : tilt.front().per_feature)
    factor = static_cast<float>(0.4 * (random.Unit() - 0.5) /
                                std::sqrt(static_cast<double>(setting.features)));

  const auto subset = [&](size_t count) {
    std::vector<uint32_t> features(count);
    for (uint32_t& feature : features) feature = DrawFeature(setting.features, relevance, random);
    return features;
  };
  if (!setting.categories.empty()) labels = Only(setting.categories, even, setting);
  numbers = wide;
  for (const uint32_t category : setting.categories) numbers.front().per_feature[category] = 0;
  few = Only(subset(1 + random.Below(3)), 0.5F, setting);
  others = Only(subset(1 + random.Below(2)), 0.5F, setting);
  const std::vector<uint32_t> one = subset(1);
  steep = Only(one, 4, setting);
  threshold = Only(one, static_cast<float>(3 * (random.Unit() - 0.5)), setting);

  const std::vector<uint32_t> factors = DrawFactors(setting, relevance, random);
  if (factors.size() < 2) return;
  log_scales = powers = Evenly(0, setting);
  for (const uint32_t feature : factors) {
    log_scales.front().per_feature[feature] = setting.log_scales[feature];
    powers.front().per_feature[feature] =
        feature == factors[0] || random.Chance(0.3) ? 0.7F : -0.7F;
  }
}

}  // namespace kgp
