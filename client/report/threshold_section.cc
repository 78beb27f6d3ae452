#include "client/report/threshold_section.h"

#include <algorithm>
#include <functional>

#include <fmt/format.h>

#include "client/report/html.h"
#include "client/report/report_charts.h"
#include "common/base/text.h"
#include "common/data/classes.h"
#include "common/selection/ranking.h"

namespace kgp {
namespace {

// One class against the rest.
struct ClassCurve {
  double Recall(const OperatingPoint& point) const { return point.hits / points.back().hits; }
  double FalseAlarmRate(const OperatingPoint& point) const {
    return point.false_alarms / points.back().false_alarms;
  }
  double Flagged(const OperatingPoint& point) const {
    return (point.hits + point.false_alarms) / (points.back().hits + points.back().false_alarms);
  }
  double Precision(const OperatingPoint& point) const { return Lift(point) * share(); }
  double Lift(const OperatingPoint& point) const { return Recall(point) / Flagged(point); }
  double share() const {
    return points.back().hits / (points.back().hits + points.back().false_alarms);
  }

  std::string label;
  std::vector<OperatingPoint> points;
};

using CurveMeasure = double (ClassCurve::*)(const OperatingPoint&) const;

// The rarest, since those are what a threshold is for. Of two classes, one says it all.
std::vector<ClassCurve> CurvesOf(const ClassOutcomes& outcomes, const v1::Column& target) {
  constexpr size_t kMostShown = 4;
  std::vector<ClassCurve> curves;
  for (size_t number = outcomes.classes; number-- > 0;) {
    ClassCurve curve{LabelOf(target, static_cast<double>(number)),
                     OperatingPoints(outcomes, number)};
    if (!curve.points.empty()) curves.push_back(std::move(curve));
  }
  std::ranges::stable_sort(curves, {}, &ClassCurve::share);
  curves.resize(std::min(curves.size(), outcomes.classes == 2 ? 1 : kMostShown));
  return curves;
}

Chart CurveChart(Chart chart, const std::vector<ClassCurve>& curves, CurveMeasure across,
                 CurveMeasure up) {
  constexpr size_t kMostCorners = 300;
  for (const ClassCurve& curve : curves) {
    Series& series = chart.series.emplace_back(
        Series{.look = Series::Look::kLine, .name = Shortened(curve.label, 8)});
    if (up == &ClassCurve::Recall) series.x = series.y = {0};
    for (const Range& some :
         Blocks({0, curve.points.size()}, 1 + (curve.points.size() / kMostCorners))) {
      series.x.push_back(std::invoke(across, curve, curve.points[some.end - 1]));
      series.y.push_back(std::invoke(up, curve, curve.points[some.end - 1]));
    }
  }
  return chart;
}

std::string CurveCharts(const std::vector<ClassCurve>& curves) {
  const Chart roc{"ROC curve",
                  ShareSide("false positive rate"),
                  ShareSide("recall"),
                  {{Series::Look::kGuide, {0, 1}, {0, 1}}}};
  const Chart precision{"Precision-recall curve", ShareSide("recall"), ShareSide("precision")};
  const Chart lift{"Lift curve",
                   ShareSide("rows flagged, likeliest first"),
                   {.title = "lift", .also = {0}},
                   {{Series::Look::kGuide, {0, 1}, {1, 1}}}};
  return "<div class=\"many\">" +
         Captioned(CurveChart(roc, curves, &ClassCurve::FalseAlarmRate, &ClassCurve::Recall),
                   "ROC. Guessing would follow the line.") +
         Captioned(CurveChart(precision, curves, &ClassCurve::Recall, &ClassCurve::Precision),
                   "Precision against recall.") +
         Captioned(CurveChart(lift, curves, &ClassCurve::Flagged, &ClassCurve::Lift),
                   "Lift: how many times as common the class is among the flagged rows.") +
         "</div>\n";
}

std::string ThresholdTable(const ClassCurve& curve) {
  std::string html =
      Element("p", fmt::format("Flagging rows as {} from each probability up, as "
                               "--threshold does, gives these. {} of the rows have that class.",
                               Quoted(curve.label), Percentage(curve.share()))) +
      "<table>" +
      HtmlRow({"threshold", "flagged", "precision", "recall", "false positive rate", "lift"}, "th");
  for (const double threshold : {0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0.05, 0.02, 0.01}) {
    const auto below = std::ranges::upper_bound(curve.points, threshold, std::greater(),
                                                &OperatingPoint::threshold);
    if (below == curve.points.begin()) continue;
    const OperatingPoint& point = *(below - 1);
    html += HtmlRow({fmt::to_string(threshold), Percentage(curve.Flagged(point)),
                     Percentage(curve.Precision(point)), Percentage(curve.Recall(point)),
                     Percentage(curve.FalseAlarmRate(point)),
                     fmt::format("{:.2f}", curve.Lift(point))});
    if (below == curve.points.end()) break;
  }
  return html + "</table>\n";
}

}  // namespace

std::string ThresholdSection(const ClassOutcomes& outcomes, const v1::Column& target) {
  const std::vector<ClassCurve> curves = CurvesOf(outcomes, target);
  if (curves.empty()) return "";
  std::string html = CurveCharts(curves);
  for (const ClassCurve& curve : curves) html += ThresholdTable(curve);
  return Section(
      "thresholds", "Thresholds",
      html + Element("small",
                     "Precision is the fraction of flagged rows that have the class. Recall "
                     "is the fraction of the class's rows that are flagged, and the false "
                     "positive rate that of the other rows."));
}

}  // namespace kgp
