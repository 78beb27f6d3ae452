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
  if (classes == 2) return {1};
  std::vector<std::pair<double, size_t>> ranking;
  for (size_t each = 0; each < classes && !points.empty(); ++each) {
    const auto own = [each](const EffectPoint& point) { return point.probabilities[each]; };
    const auto [least, most] = std::ranges::minmax(points, {}, own);
    ranking.emplace_back(own(least) - own(most), each);
  }
  std::ranges::sort(ranking);
  std::vector<size_t> shown(std::min(ranking.size(), kMostShown));
  for (size_t place = 0; place < shown.size(); ++place) shown[place] = ranking[place].second;
  std::ranges::sort(shown);
  return shown;
}

// One line of `values`, which has an entry for each point.
Series EffectSeries(const std::vector<EffectPoint>& points, const v1::Column& feature,
                    std::vector<double> values) {
  if (ReadsLabels(feature)) {
    Series series{Series::Look::kDots, {values.rbegin(), values.rend()}};
    while (series.y.size() < points.size())
      series.y.push_back(static_cast<double>(series.y.size()));
    return series;
  }
  Series series{
      feature.form() == v1::Column::FORM_BOOLEAN ? Series::Look::kDots : Series::Look::kLineAndDots,
      {},
      std::move(values)};
  for (const EffectPoint& point : points) series.x.push_back(point.value);
  return series;
}

std::vector<Series> EffectLines(const std::vector<EffectPoint>& points, const v1::Column& feature,
                                const v1::Column& target) {
  std::vector<double> values(points.size());
  if (!HasClasses(target)) {
    std::ranges::transform(points, values.begin(), &EffectPoint::prediction);
    return {EffectSeries(points, feature, values)};
  }
  std::vector<Series> lines;
  for (const size_t each : ClassesToShow(points, target.classes().size())) {
    std::ranges::transform(points, values.begin(),
                           [each](const EffectPoint& point) { return point.probabilities[each]; });
    lines.push_back(EffectSeries(points, feature, values));
    if (target.classes_size() > 2)
      lines.back().name = Shortened(LabelOf(target, static_cast<double>(each)), 8);
  }
  return lines;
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
          ShareSide("share of rows that have it"),
          {{Series::Look::kGuide, {0, 1}, {0, 1}}, curve}};
}

std::vector<Chart> EffectCharts(const std::vector<Effect>& effects, const v1::Schema& schema) {
  const v1::Column& target = schema.target();
  ChartSide predicted = SideFor("predicted ", target);
  for (const Effect& effect : effects) {
    for (const EffectPoint& point : effect.points) predicted.also.push_back(point.prediction);
  }
  if (HasClasses(target))
    predicted = ShareSide(target.classes_size() == 2 ? "probability of " + LabelOf(target, 1)
                                                     : "probability");
  std::vector<Chart> charts;
  for (const auto& [column, points] : effects) {
    const v1::Column& feature = schema.features(column.features.front());
    Chart chart{"The effect of " + column.name, SideFor("", feature), predicted,
                EffectLines(points, feature, target)};
    if (feature.form() == v1::Column::FORM_BOOLEAN) chart.x.names = {"no (0)", "yes (1)"};
    if (ReadsLabels(feature)) {
      // Labels need room, so they go down the side.
      chart.x = predicted;
      chart.y = {.title = column.name};
      for (const EffectPoint& point : std::vector(points.rbegin(), points.rend()))
        chart.y.names.push_back(point.label.empty() ? "missing" : point.label);
    }
    charts.push_back(chart);
  }
  return charts;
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
