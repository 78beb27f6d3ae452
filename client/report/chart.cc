#include "client/report/chart.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "client/output/escapes.h"
#include "client/output/text_layout.h"

namespace kgp {
namespace {

constexpr double kChartWidth = 440;
constexpr double kChartHeight = 310;
// The edges of the plotting area.
constexpr double kPlotLeft = 88;
constexpr double kPlotRight = 420;
constexpr double kPlotTop = 24;
constexpr double kPlotBottom = 262;
// As many as the style sheet has.
constexpr size_t kColours = 6;

struct Tick {
  double value;
  std::string label;
};

Axis AxisOf(const Chart& chart, const ChartSide& side, std::vector<double> Series::* member) {
  std::vector<double> values = side.also;
  for (const Series& series : chart.series)
    values.insert(values.end(), (series.*member).begin(), (series.*member).end());
  const bool has_margins = member == (chart.y.names.empty() ? &Series::y : &Series::x);
  for (const Series& series : chart.series) {
    for (size_t place = 0; place < series.margins.size() && has_margins; ++place) {
      for (const double sign : {-1, 1})
        values.push_back((series.*member)[place] + (sign * series.margins[place]));
    }
  }
  if (!side.names.empty()) values = {-0.5, static_cast<double>(side.names.size()) - 0.5};
  return {values, side.scale};
}

std::vector<Tick> TicksOf(const Axis& axis, const ChartSide& side) {
  std::vector<Tick> ticks;
  ticks.reserve(side.names.size());
  for (const std::string& name : side.names)
    ticks.push_back({static_cast<double>(ticks.size()), Shortened(name, 11)});
  if (!side.names.empty()) return ticks;
  const std::vector<double> values = axis.Ticks();
  double step = HUGE_VAL;
  for (size_t place = 1; place < values.size(); ++place)
    step = std::min(step, values[place] - values[place - 1]);
  for (const double value : values)
    ticks.push_back({value, side.label ? side.label(value, step) : ShortFigure(value, step)});
  return ticks;
}

// At least that of a tick's text, whose widest letters are digits.
double WidthOf(const std::string& label) { return 8.5 * static_cast<double>(Characters(label)); }

std::string SvgText(double x, double y, std::string_view text, std::string_view attributes) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, attributes,
                     XmlText(text));
}

class Canvas {
 public:
  explicit Canvas(const Chart& chart)
      : chart_(chart),
        x_(AxisOf(chart, chart.x, &Series::x)),
        y_(AxisOf(chart, chart.y, &Series::y)) {}

  std::string Frame() const {
    constexpr size_t kTitleWidth = 36;
    std::string svg;
    const std::vector<Tick> across = TicksOf(x_, chart_.x);
    const size_t stride = StrideOf(across);
    for (size_t place = 0; place < across.size(); ++place) {
      const auto& [value, label] = across[place];
      svg += fmt::format("<path class=\"grid\" d=\"M{:.1f},{}V{}\"/>\n", X(value), kPlotTop,
                         kPlotBottom);
      if (place % stride != 0 || X(value) + (WidthOf(label) / 2) > kChartWidth) continue;
      svg += SvgText(X(value), kPlotBottom + 17, label, R"(class="tick")");
    }
    for (const auto& [value, label] : TicksOf(y_, chart_.y)) {
      svg += fmt::format("<path class=\"grid\" d=\"M{},{:.1f}H{}\"/>\n", kPlotLeft, Y(value),
                         kPlotRight);
      svg += SvgText(kPlotLeft - 6, Y(value) + 4, label, R"(class="tick side")");
    }
    const double middle = (kPlotLeft + kPlotRight) / 2;
    const std::string side_title = Shortened(chart_.y.title, kTitleWidth);
    svg += SvgText(middle, kChartHeight - 8, Shortened(chart_.x.title, kTitleWidth),
                   R"(class="title")");
    // Names take all the room at the side.
    if (!chart_.y.names.empty()) {
      const bool has_legend = !chart_.series.empty() && !chart_.series.front().name.empty();
      return svg + (has_legend ? SvgText(kPlotRight, 14, Shortened(side_title, 14),
                                         R"(class="title side")")
                               : SvgText(middle, 14, side_title, R"(class="title")"));
    }
    return svg + SvgText(-(kPlotTop + kPlotBottom) / 2, 13, side_title,
                         R"x(class="title" transform="rotate(-90)")x");
  }

  std::string Marks(const Series& series) const {
    constexpr size_t kFewDots = 40;
    std::string points;
    std::string dots;
    for (size_t place = 0; place < series.x.size(); ++place) {
      if (!x_.CanShow(series.x[place]) || !y_.CanShow(series.y[place])) continue;
      const double x = X(series.x[place]);
      const double y = Y(series.y[place]);
      points += fmt::format("{:.1f},{:.1f} ", x, y);
      dots +=
          fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{}\"/>", x, y,
                      series.look == Series::Look::kDots && series.x.size() <= kFewDots ? 4 : 2.5);
    }
    if (series.look == Series::Look::kDots) return "<g class=\"dots\">" + dots + "</g>";
    return fmt::format("<polyline points=\"{}\"/>{}", points,
                       series.look == Series::Look::kLineAndDots ? dots : "");
  }

  // A band about a line, and otherwise a bar through each dot. With names down the side, the values
  // run across.
  std::string Margins(const Series& series) const {
    const bool is_across = !chart_.y.names.empty();
    const auto end = [&](size_t place, double sign) {
      const double margin = sign * series.margins[place];
      return fmt::format("{:.1f},{:.1f} ", X(series.x[place] + (is_across ? margin : 0)),
                         Y(series.y[place] + (is_across ? 0 : margin)));
    };
    std::string bars;
    std::string outline;
    for (size_t place = 0; place < series.margins.size(); ++place) {
      bars += "M" + end(place, -1) + end(place, 1);
      outline.insert(0, end(place, -1)).append(end(place, 1));
    }
    if (bars.empty()) return "";
    return series.look == Series::Look::kDots
               ? fmt::format(R"(<path class="margin" d="{}"/>)", bars)
               : fmt::format(R"(<polygon class="band" points="{}"/>)", outline);
  }

 private:
  // Every so manyth tick gets its label, so that none touch.
  size_t StrideOf(const std::vector<Tick>& ticks) const {
    constexpr double kLeastGap = 8;
    size_t stride = 1;
    for (size_t place = 0; place + stride < ticks.size();) {
      const Tick& own = ticks[place];
      const Tick& next = ticks[place + stride];
      const bool fits = X(next.value) - X(own.value) >=
                        kLeastGap + ((WidthOf(own.label) + WidthOf(next.label)) / 2);
      place = fits ? place + stride : 0;
      if (!fits) ++stride;
    }
    return stride;
  }

  double X(double value) const {
    return kPlotLeft + ((kPlotRight - kPlotLeft) * x_.PlaceOf(value));
  }
  double Y(double value) const {
    return kPlotBottom - ((kPlotBottom - kPlotTop) * y_.PlaceOf(value));
  }

  const Chart& chart_;
  Axis x_;
  Axis y_;
};

}  // namespace

std::string ChartSvg(const Chart& chart) {
  const Canvas canvas(chart);
  std::string svg =
      fmt::format("<svg viewBox=\"0 0 {} {}\" role=\"img\" aria-label=\"{}\">\n{}", kChartWidth,
                  kChartHeight, XmlText(chart.description), canvas.Frame());
  size_t coloured = 0;
  double legend = kPlotLeft;
  for (const Series& series : chart.series) {
    if (series.look == Series::Look::kGuide) {
      svg += fmt::format("<g class=\"guide\">{}</g>\n", canvas.Marks(series));
      continue;
    }
    const bool is_named = !series.name.empty() && coloured < kColours;
    svg +=
        fmt::format("<g class=\"series {}{}\">{}{}{}</g>\n", chart.is_graded ? "shade" : "colour",
                    coloured % kColours, canvas.Margins(series), canvas.Marks(series),
                    is_named ? SvgText(legend, 14, series.name, R"(class="legend")") : "");
    legend += 8 + (6 * static_cast<double>(Characters(series.name)));
    ++coloured;
  }
  return svg + "</svg>\n";
}

}  // namespace kgp
