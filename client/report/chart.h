// Charts as inline SVG. The page's style sheet gives them their colours.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "client/report/axis.h"

namespace kgp {

struct Series {
  enum class Look : uint8_t { kDots, kLine, kLineAndDots, kGuide };

  Look look = Look::kDots;
  std::vector<double> x;
  std::vector<double> y;
  // For the legend. A series with none is left out of it.
  std::string name;
  // Empty, or for each point how far its value may lie on either side.
  std::vector<double> margins;
};

struct ChartSide {
  std::string title;
  Axis::Scale scale = Axis::Scale::kLinear;
  // The axis spans these too.
  std::vector<double> also;
  // Writes a tick, given the least step between two. By default, as a plain number.
  std::function<std::string(double value, double step)> label;
  // If there are any, the places 0, 1, ... have these for ticks.
  std::vector<std::string> names;
};

struct Chart {
  // For those who cannot see it.
  std::string description;
  ChartSide x;
  ChartSide y;
  std::vector<Series> series;
  // The series are steps of one quantity, from low to high, and take shades of that.
  bool is_graded = false;
};

// Points that an axis cannot show are left out. All text is escaped.
std::string ChartSvg(const Chart& chart);

}  // namespace kgp
