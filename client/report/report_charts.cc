#include "client/report/report_charts.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/format.h>

#include "client/explain/own_units.h"
#include "client/output/text_layout.h"
#include "common/data/classes.h"

namespace kgp {
namespace {

std::vector<double> EndsOf(const std::vector<double>& values) {
  const auto [least, most] = std::ranges::minmax(values);
  return {least, most};
}

// Of two classes, the second says it all. Of many, a legend has room for those that move most.
std::vector<size_t> ClassesToShow(const std::vector<EffectPoint>& points, size_t classes) {
  constexpr size_t kMostShown = 4;
  if (classes <= 2) return {classes / 2};
  std::vector<std::pair<double, size_t>> ranking;
  for (size_t each = 0; each < classes && !points.empty(); ++each) {
    const auto own = [each](const EffectPoint& point) { return point.means[each]; };
    const auto [least, most] = std::ranges::minmax(points, {}, own);
    ranking.emplace_back(own(least) - own(most), each);
  }
  std::ranges::sort(ranking);
  std::vector<size_t> shown(std::min(ranking.size(), kMostShown));
  for (size_t place = 0; place < shown.size(); ++place) shown[place] = ranking[place].second;
  std::ranges::sort(shown);
  return shown;
}

Series EffectSeries(const std::vector<EffectPoint>& points, const v1::Column& feature,
                    size_t output) {
  const bool has_steps = ReadsLabels(feature) || feature.form() == v1::Column::FORM_BOOLEAN;
  Series series{has_steps ? Series::Look::kDots : Series::Look::kLineAndDots};
  for (const EffectPoint& point : points) {
    // Labels need room, so they go down the side.
    const auto row = static_cast<double>(points.size() - 1 - series.x.size());
    series.x.push_back(ReadsLabels(feature) ? point.means[output] : point.level.value);
    series.y.push_back(ReadsLabels(feature) ? row : point.means[output]);
    if (!point.standard_errors.empty()) series.margins.push_back(2 * point.standard_errors[output]);
  }
  return series;
}

ChartSide PredictedSide(const v1::Column& target) {
  if (!HasClasses(target)) return SideFor("predicted ", target);
  return ShareSide(target.classes_size() == 2 ? "probability of " + LabelOf(target, 1)
                                              : "probability");
}

// With no series yet.
Chart ChartOfEffect(const Effect& effect, const v1::Column& feature, const ChartSide& predicted) {
  Chart chart{"The effect of " + effect.column.name, SideFor("", feature), predicted};
  if (feature.form() == v1::Column::FORM_BOOLEAN) chart.x.names = {"no (0)", "yes (1)"};
  if (!ReadsLabels(feature)) return chart;
  chart.x = predicted;
  chart.y = {.title = effect.column.name};
  for (const EffectPoint& point : effect.points)
    chart.y.names.insert(chart.y.names.begin(), LevelInUnits(feature, point.level));
  return chart;
}

}  // namespace

ChartSide SideFor(const std::string& prefix, const v1::Column& column) {
  return {
      .title = prefix + column.name(),
      .scale = HoldsDates(column) ? Axis::Scale::kDates : Axis::Scale::kLinear,
      .label = [column](double value, double step) { return TickInUnits(column, value, step); }};
}

ChartSide ShareSide(std::string title) {
  return {.title = std::move(title), .also = {0, 1}, .label = [](double share, double /*step*/) {
            return fmt::format("{:.0f}%", 100 * share);
          }};
}

Chart FitChart(const Outcomes& outcomes, const v1::Column& target) {
  std::vector<double> both = outcomes.predicted;
  both.insert(both.end(), outcomes.actual.begin(), outcomes.actual.end());
  return {"Predicted against actual",
          SideFor("actual ", target),
          SideFor("predicted ", target),
          {{Series::Look::kGuide, EndsOf(both), EndsOf(both)},
           {Series::Look::kDots, outcomes.actual, outcomes.predicted}}};
}

Chart ResidualChart(const Outcomes& outcomes, const v1::Column& target) {
  std::vector<double> residuals = outcomes.actual;
  std::ranges::transform(residuals, outcomes.predicted, residuals.begin(), std::minus());
  return {"Residuals against predicted",
          SideFor("predicted ", target),
          {.title = "actual − predicted", .label = SideFor("", target).label},
          {{Series::Look::kGuide, EndsOf(outcomes.predicted), {0, 0}},
           {Series::Look::kDots, outcomes.predicted, residuals}}};
}

Chart CalibrationChart(const ClassOutcomes& outcomes, const v1::Column& target) {
  const bool has_two = outcomes.classes == 2;
  struct Bin {
    double weight = 0;
    double promised = 0;
    double happened = 0;
  };
  std::vector<Bin> bins(outcomes.actual.size() < 500 ? 5 : 10);
  for (size_t row = 0; row < outcomes.actual.size(); ++row) {
    for (size_t each = has_two ? 1 : 0; each < outcomes.classes; ++each) {
      const double probability = std::clamp(outcomes.Of(row)[each], 0.0, 1.0);
      Bin& bin = bins[std::min(
          bins.size() - 1, static_cast<size_t>(probability * static_cast<double>(bins.size())))];
      bin.weight += outcomes.weight(row);
      bin.promised += outcomes.weight(row) * probability;
      if (outcomes.actual[row] == static_cast<double>(each)) bin.happened += outcomes.weight(row);
    }
  }
  Series curve{Series::Look::kLineAndDots};
  for (const Bin& bin : bins) {
    if (bin.weight == 0) continue;
    curve.x.push_back(bin.promised / bin.weight);
    curve.y.push_back(bin.happened / bin.weight);
  }
  return {"Calibration",
          ShareSide("probability of " + (has_two ? LabelOf(target, 1) : "a class")),
          ShareSide("fraction of rows that have it"),
          {{Series::Look::kGuide, {0, 1}, {0, 1}}, curve}};
}

std::vector<Chart> EffectCharts(const std::vector<Effect>& effects, const v1::Schema& schema) {
  const v1::Column& target = schema.target();
  ChartSide predicted = PredictedSide(target);
  for (const Effect& effect : effects) {
    for (const EffectPoint& point : effect.points) predicted.also.push_back(point.means.front());
  }
  std::vector<Chart> charts;
  for (const Effect& effect : effects) {
    const v1::Column& feature = schema.features(effect.column.features.front());
    Chart& chart = charts.emplace_back(ChartOfEffect(effect, feature, predicted));
    for (const size_t each : ClassesToShow(effect.points, target.classes().size())) {
      chart.series.push_back(EffectSeries(effect.points, feature, each));
      if (target.classes_size() > 2)
        chart.series.back().name = Shortened(LabelOf(target, static_cast<double>(each)), 8);
    }
  }
  return charts;
}

Chart InteractionChart(const JointEffect& joint, const v1::Schema& schema) {
  const Effect& first = joint.effects.front();
  const v1::Column& feature = schema.features(first.column.features.front());
  ChartSide predicted = PredictedSide(schema.target());
  if (schema.target().classes_size() > 2)
    predicted.title += " of " + LabelOf(schema.target(), static_cast<double>(joint.output));
  Chart chart = ChartOfEffect(first, feature, predicted);
  chart.description += " by " + joint.second.name;
  for (size_t level = 0; level < joint.levels.size(); ++level) {
    const Series whole = EffectSeries(joint.effects[level].points, feature, joint.output);
    std::vector<uint32_t> usual = IndicesIn({0, whole.x.size()});
    std::erase_if(usual, [&](uint32_t point) { return !joint.is_usual[level][point]; });
    // A line must not cut across the points between two usual ones.
    if (whole.look != Series::Look::kDots && !usual.empty())
      usual = IndicesIn({usual.front(), size_t{usual.back()} + 1});
    chart.series.push_back({whole.look, Gather(whole.x, usual), Gather(whole.y, usual)});
    chart.series.back().name = Shortened(
        LevelInUnits(schema.features(joint.second.features.front()), joint.levels[level], 0.01),
        (ReadsLabels(feature) ? 32 : 48) / joint.levels.size());
  }
  return chart;
}

Chart ProgressChart(const v1::Progress& progress) {
  Chart chart{"The best error of each island, by generation",
              {"generation", Axis::Scale::kWholeNumbers},
              {"best NMSE", Axis::Scale::kLogarithmic}};
  for (const v1::Progress::Island& island : progress.islands()) {
    if (island.best_errors_size() != progress.generations_size()) continue;
    chart.series.push_back(
        {island.best_errors_size() > 30 ? Series::Look::kLine : Series::Look::kLineAndDots,
         {progress.generations().begin(), progress.generations().end()},
         {island.best_errors().begin(), island.best_errors().end()},
         fmt::format("island {}", chart.series.size() + 1)});
  }
  return chart;
}

Chart FrontChart(const v1::Summary& summary) {
  Series front{Series::Look::kLineAndDots};
  for (const v1::FrontEntry& entry : summary.front()) {
    front.x.push_back(entry.size());
    front.y.push_back(entry.fit().nmse());
  }
  return {"The front of error against size",
          {"size of the formula", Axis::Scale::kWholeNumbers},
          {"NMSE", Axis::Scale::kLogarithmic},
          {front}};
}

}  // namespace kgp
