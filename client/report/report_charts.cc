#include "client/report/report_charts.h"

#include <algorithm>
#include <functional>

#include <fmt/format.h>

#include "client/explain/own_units.h"

namespace kgp {
namespace {

ChartSide SideFor(const std::string& prefix, const v1::Column& column) {
  return {.title = prefix + column.name(),
          .label = [column](double value) { return ValueInUnits(column, value); }};
}

std::vector<double> EndsOf(const std::vector<double>& values) {
  const auto [least, most] = std::ranges::minmax(values);
  return {least, most};
}

}  // namespace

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
          {.title = "actual − predicted",
           .label = [target](double gap) { return GapInUnits(target, gap + 0.0); }},
          {{Series::Look::kGuide, EndsOf(outcomes.predicted), {0, 0}},
           {Series::Look::kDots, outcomes.predicted, residuals}}};
}

std::vector<Chart> EffectCharts(const std::vector<Effect>& effects, const v1::Schema& schema) {
  ChartSide predicted = SideFor("predicted ", schema.target());
  for (const Effect& effect : effects) {
    for (const EffectPoint& point : effect.points) predicted.also.push_back(point.prediction);
  }
  std::vector<Chart> charts;
  for (const auto& [column, points] : effects) {
    const v1::Column& feature = schema.features(column.features.front());
    Chart chart{"The effect of " + column.name, SideFor("", feature), predicted};
    Series series{Series::Look::kLineAndDots};
    for (const EffectPoint& point : points) {
      series.x.push_back(point.value);
      series.y.push_back(point.prediction);
    }
    if (feature.form() == v1::Column::FORM_BOOLEAN) {
      chart.x.names = {"no (0)", "yes (1)"};
      series.look = Series::Look::kDots;
    }
    if (feature.has_label()) {
      // Labels need room, so they go down the side.
      chart.x = predicted;
      chart.y = {.title = column.name};
      series = {Series::Look::kDots};
      for (const EffectPoint& point : std::vector(points.rbegin(), points.rend())) {
        series.x.push_back(point.prediction);
        series.y.push_back(static_cast<double>(chart.y.names.size()));
        chart.y.names.push_back(point.label.empty() ? "missing" : point.label);
      }
    }
    chart.series = {series};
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
