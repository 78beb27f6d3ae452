#include "client/explain/effect_words.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "client/explain/own_units.h"
#include "client/output/text_layout.h"
#include "common/base/text.h"
#include "common/data/classes.h"
#include "common/data/cycles.h"
#include "common/data/schema.h"
#include "common/model/explanation/scores.h"

namespace kgp {
namespace {

constexpr size_t kLevelWidth = 32;

std::vector<Level> UsualLevels(const Predictor& predictor, const v1::Schema& schema,
                               const SourceColumn& column, double tail, size_t count) {
  if (column.type == ColumnType::kCategory) return LabelLevels(predictor, schema, column, count);
  // Most rows may share one value.
  std::vector<Level> levels;
  for (const double own : {tail, tail / 5, 0.0}) {
    if (levels.size() < 2) levels = QuantileLevels(predictor, schema, column, own, count - 1);
  }
  return levels;
}

std::string LevelText(const v1::Schema& schema, const SourceColumn& column, const Level& level) {
  return Abridged(LevelInUnits(schema.features(column.features.front()), level, 0.01), kLevelWidth);
}

std::string MeanText(const v1::Column& target, double mean) {
  if (!HasClasses(target)) return RoundInUnits(target, mean);
  const double doubt = std::min(mean, 1 - mean);
  return fmt::format("{:.{}f}%", 100 * mean, doubt > 0.0005 && doubt < 0.03 ? 1 : 0);
}

std::string ClassPrefix(const v1::Column& target, size_t output) {
  if (target.classes_size() <= 2) return "";
  return Abridged(LabelOf(target, static_cast<double>(output)), kLevelWidth) + ": ";
}

std::vector<double> MeansOf(const Effect& effect, size_t output) {
  std::vector<double> means(effect.points.size());
  std::ranges::transform(effect.points, means.begin(),
                         [output](const EffectPoint& point) { return point.means[output]; });
  return means;
}

double RangeOf(const std::vector<double>& values) {
  const auto [least, most] = std::ranges::minmax(values);
  return most - least;
}

std::string ShapeInWords(const v1::Schema& schema, const Effect& effect, size_t output) {
  const std::vector<double> means = MeansOf(effect, output);
  const size_t least = std::ranges::min_element(means) - means.begin();
  const size_t most = std::ranges::max_element(means) - means.begin();
  const size_t last = means.size() - 1;
  const auto at = [&](size_t point, std::string_view preposition = "at") {
    return fmt::format("{} {} {}", MeanText(schema.target(), means[point]), preposition,
                       LevelText(schema, effect.column, effect.points[point].level));
  };
  const bool is_boolean =
      schema.features(effect.column.features.front()).form() == v1::Column::FORM_BOOLEAN;
  if (is_boolean || (effect.column.type == ColumnType::kCategory && last == 1))
    return fmt::format("{}, but {}", at(least, "if"), at(most, "if"));
  if (effect.column.type == ColumnType::kCategory)
    return fmt::format("from {} up to {}", at(least, "for"), at(most, "for"));
  const double peak = means[most] - std::max(means.front(), means.back());
  const double dip = std::min(means.front(), means.back()) - means[least];
  if (std::max(peak, dip) > RangeOf(means) / 4) {
    return fmt::format("{}, {} to {}, then {}", at(0), peak > dip ? "up" : "down",
                       at(peak > dip ? most : least), at(last));
  }
  return fmt::format("{} from {} to {}", means.back() > means.front() ? "rises" : "falls", at(0),
                     at(last));
}

// Whether a date's hour and weekday alone do half of what the whole date does.
bool MovesWithinWeeks(const Predictor& predictor, const v1::Schema& schema,
                      const SourceColumn& column, const Rows& probes) {
  SourceColumn cycles = column;
  std::erase_if(cycles.features,
                [&](int feature) { return !IsShortCycle(schema.features(feature)); });
  if (cycles.features.empty()) return false;
  std::vector<uint32_t> next = IndicesIn({1, probes.count()});
  next.push_back(0);
  const auto change_by = [&](const SourceColumn& part) {
    Rows changed = probes;
    TakeColumn(part, Gather(probes, next), changed);
    std::vector<double> changes = ScoresOf(predictor, changed);
    std::ranges::transform(changes, ScoresOf(predictor, probes), changes.begin(),
                           [](double now, double then) { return std::abs(now - then); });
    return FiniteMean(std::move(changes));
  };
  return change_by(cycles) > change_by(column) / 2;
}

std::string ChangeInWords(const v1::Column& target, double change) {
  if (std::abs(change) < (HasClasses(target) ? 0.005 : 0.002 * OwnDeviation(target)))
    return "changes nothing";
  const std::string size = HasClasses(target)
                               ? Counted(std::llround(100 * std::abs(change)), "point")
                               : RoundInUnits(target, std::abs(change));
  return (change < 0 ? "takes off " : "adds ") + size;
}

}  // namespace

Effect UsualEffectOf(const Predictor& predictor, const v1::Schema& schema,
                     const SourceColumn& column, const Rows& probes) {
  const size_t count = column.type == ColumnType::kCategory ? 80 : 19;
  return EffectOf(predictor, schema, column, UsualLevels(predictor, schema, column, 0.05, count),
                  probes);
}

size_t LeadingOutput(const Effect& effect) {
  const size_t outputs = effect.points.front().means.size();
  if (outputs <= 2) return outputs - 1;
  return std::ranges::max(IndicesIn({0, outputs}), {},
                          [&](uint32_t output) { return RangeOf(MeansOf(effect, output)); });
}

std::string EffectInWords(const Predictor& predictor, const v1::Schema& schema,
                          const Importance& importance, const Effect& effect, const Rows& probes) {
  if (effect.points.empty()) return "";
  const size_t output = LeadingOutput(effect);
  const std::vector<double> means = MeansOf(effect, output);
  const SourceColumn& column = effect.column;
  std::vector<std::string> parts;
  // A column that only moves rows one way and the other has a level mean.
  if (RangeOf(means) > importance.change / 2) parts = {ShapeInWords(schema, effect, output)};
  if (schema.features(column.features.back()).marks_missing()) {
    const std::vector<Level> gap = {{NAN}};
    for (const EffectPoint& point : EffectOf(predictor, schema, column, gap, probes).points) {
      if (std::abs(point.means[output] - means[means.size() / 2]) > RangeOf(means) / 2)
        parts.push_back(MeanText(schema.target(), point.means[output]) + " if missing");
    }
  }
  if (MovesWithinWeeks(predictor, schema, column, probes))
    parts.emplace_back("its weekday or hour counts too");
  if (parts.empty()) return "no one direction: it depends on the other columns";
  return ClassPrefix(schema.target(), output) + fmt::to_string(fmt::join(parts, "; "));
}

std::string AlikeLabelsInWords(const Effect& effect) {
  constexpr size_t kMostNamed = 4;
  if (effect.column.type != ColumnType::kCategory || effect.points.size() < 4) return "";
  const std::vector<double> means = MeansOf(effect, LeadingOutput(effect));
  std::vector<uint32_t> order = IndicesIn({0, means.size()});
  std::ranges::stable_sort(order, std::greater(), [&](uint32_t point) { return means[point]; });
  // Runs of labels whose effects lie within a tenth of the range, from the highest down.
  std::vector<std::string> groups;
  for (size_t first = 0, end = 0; first < order.size(); first = end) {
    std::vector<std::string> names;
    for (; end < order.size() && means[order[first]] - means[order[end]] <= RangeOf(means) / 10;
         ++end) {
      const std::string& label = effect.points[order[end]].level.label;
      if (names.size() < kMostNamed)
        names.push_back(label.empty() ? "missing" : Abridged(label, kLevelWidth));
    }
    if (end - first > kMostNamed) names.push_back(fmt::format("{} more", end - first - kMostNamed));
    if (names.size() > 1) groups.push_back(Enumerated(names));
  }
  if (groups.empty()) return "";
  return groups.front() + " behave alike" + (groups.size() > 1 ? ". So do " + groups.back() : "");
}

JointEffect JointEffectOf(const Predictor& predictor, const v1::Schema& schema,
                          const Interaction& interaction, const Rows& probes) {
  const auto levels_of = [&](const SourceColumn& column, size_t numbers, size_t labels) {
    return UsualLevels(predictor, schema, column, 0.1,
                       column.type == ColumnType::kCategory ? labels : numbers);
  };
  const std::vector<Level> firsts = levels_of(interaction.first, 17, 8);
  JointEffect joint{interaction.second, levels_of(interaction.second, 4, 4)};
  if (firsts.size() < 2 || joint.levels.size() < 2) return joint;
  constexpr size_t kFewestRows = 3;
  std::vector<std::vector<bool>> near_firsts;
  near_firsts.reserve(firsts.size());
  for (const Level& level : firsts)
    near_firsts.push_back(RowsNear(predictor, schema, interaction.first, level));
  for (const Level& level : joint.levels) {
    Rows own = probes;
    SetLevel(schema, interaction.second, level, own);
    joint.effects.push_back(EffectOf(predictor, schema, interaction.first, firsts, own));
    const std::vector<bool> is_near = RowsNear(predictor, schema, interaction.second, level);
    std::vector<bool>& is_usual = joint.is_usual.emplace_back();
    for (const std::vector<bool>& others : near_firsts)
      is_usual.push_back(std::inner_product(is_near.begin(), is_near.end(), others.begin(),
                                            size_t{0}) >= kFewestRows);
    if (joint.effects.back().points.size() < firsts.size()) return {};
  }
  joint.output = LeadingOutput(joint.effects[joint.effects.size() / 2]);
  return joint;
}

std::string JointEffectInWords(const v1::Schema& schema, const JointEffect& joint, double least) {
  // A change of the second column, at two points of the first.
  struct Contrast {
    size_t from = 0;
    size_t to = 0;
    size_t strong = 0;
    size_t weak = 0;
    double strong_change = 0;
    double weak_change = 0;

    double size() const { return std::abs(strong_change - weak_change); }
  } best;
  for (size_t to = 1; to < joint.effects.size(); ++to) {
    for (size_t from = 0; from < to; ++from) {
      const auto change_at = [&](uint32_t point) {
        return joint.effects[to].points[point].means[joint.output] -
               joint.effects[from].points[point].means[joint.output];
      };
      std::vector<uint32_t> points = IndicesIn({0, joint.is_usual[to].size()});
      std::erase_if(points, [&](uint32_t point) {
        return !joint.is_usual[from][point] || !joint.is_usual[to][point];
      });
      if (points.empty()) continue;
      auto [weak, strong] = std::ranges::minmax(points, {}, change_at);
      if (std::abs(change_at(weak)) > std::abs(change_at(strong))) std::swap(weak, strong);
      const Contrast own{from, to, strong, weak, change_at(strong), change_at(weak)};
      if (own.size() > best.size()) best = own;
    }
  }
  if (best.size() <= std::max(least, std::abs(best.strong_change) / 4)) return "";
  const Effect& effect = joint.effects.front();
  return fmt::format(
      "{}{} at {} rather than {} {} where {} is {}, but {} where it is {}.",
      ClassPrefix(schema.target(), joint.output), Abridged(joint.second.name, kLevelWidth),
      LevelText(schema, joint.second, joint.levels[best.to]),
      LevelText(schema, joint.second, joint.levels[best.from]),
      ChangeInWords(schema.target(), best.strong_change), Abridged(effect.column.name, kLevelWidth),
      LevelText(schema, effect.column, effect.points[best.strong].level),
      ChangeInWords(schema.target(), best.weak_change),
      LevelText(schema, effect.column, effect.points[best.weak].level));
}

}  // namespace kgp
