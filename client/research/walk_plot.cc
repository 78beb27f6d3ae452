#include "client/research/walk_plot.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "client/output/escapes.h"
#include "client/output/json_line.h"
#include "common/expr/print.h"
#include "common/measure/head.h"

namespace kgp {
namespace {

constexpr double kWidth = 440;
constexpr double kHeight = 320;
// The edges of the plotting area.
constexpr double kLeft = 56;
constexpr double kRight = 424;
constexpr double kTop = 36;
constexpr double kBottom = 272;

// Joins what `text` gives for each walk, from 1, and each of its steps, from 0.
template <typename Text>
std::string ForEachStep(const Landscape& landscape, Text text) {
  std::string all;
  for (size_t walk = 0; walk < landscape.walks.size(); ++walk) {
    for (size_t step = 0; step < landscape.walks[walk].size(); ++step)
      all += text(walk + 1, step, landscape.walks[walk][step]);
  }
  return all;
}

double XOf(size_t step, size_t steps) {
  return kLeft + ((kRight - kLeft) * static_cast<double>(step) / static_cast<double>(steps));
}

double YOf(double distance) { return kBottom - ((kBottom - kTop) * distance); }

std::string Polyline(const std::vector<double>& distances, std::string_view style) {
  std::string points;
  for (size_t step = 0; step < distances.size(); ++step)
    points += fmt::format(" {:.1f},{:.1f}", XOf(step, distances.size() - 1), YOf(distances[step]));
  return fmt::format("<polyline {} points=\"{}\"/>\n", style, points.substr(1));
}

std::string Label(double x, double y, std::string_view text, std::string_view style = "") {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\"{}>{}</text>\n", x, y, style, XmlText(text));
}

std::string Axes(size_t steps) {
  std::string svg;
  for (int fifths = 0; fifths <= 5; ++fifths) {
    const double y = YOf(fifths / 5.0);
    svg += fmt::format("<path d=\"M{},{:.1f}H{}\" stroke=\"#ddd\"/>\n", kLeft, y, kRight);
    svg += Label(kLeft - 16, y + 4, fmt::format("{:.1f}", fifths / 5.0));
  }
  for (size_t step = 0; step <= steps; step += (steps + 4) / 5)
    svg += Label(XOf(step, steps), kBottom + 18, std::to_string(step));
  return svg + Label((kLeft + kRight) / 2, kHeight - 10, "subtree mutations") +
         Label(-(kTop + kBottom) / 2, 18, "mean Canberra distance",
               R"x( transform="rotate(-90)")x");
}

}  // namespace

std::string WalksCsv(const Landscape& landscape) {
  return "walk,step,canberra,size,measure\n" +
         ForEachStep(landscape, [](size_t walk, size_t step, const WalkStep& at) {
           return fmt::format("{},{},{},{},{}\n", walk, step, at.canberra,
                              Size(WithoutHead(at.program)), CsvProgram(PrintProgram(at.program)));
         });
}

std::string WalksJson(const Landscape& landscape) {
  return ForEachStep(landscape, [](size_t walk, size_t step, const WalkStep& at) {
    return JsonLine("walk_step", {{"walk", walk},
                                  {"step", step},
                                  {"canberra", at.canberra},
                                  {"size", Size(WithoutHead(at.program))},
                                  {"measure", PrintProgram(at.program)}});
  });
}

std::string WalksSvg(const Landscape& landscape, std::string_view title) {
  std::string svg = fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} "
      "{1}\" "
      "font-family=\"sans-serif\" font-size=\"12\" text-anchor=\"middle\">\n<title>{2}</title>\n"
      "<rect width=\"{0}\" height=\"{1}\" fill=\"white\"/>\n",
      kWidth, kHeight, XmlText(title));
  svg += Label((kLeft + kRight) / 2, 22, title, R"( font-size="14")");
  svg += Axes(landscape.walks.front().size() - 1);
  svg += "<g fill=\"none\" stroke=\"#4477aa\" stroke-linejoin=\"round\">\n";
  for (const std::vector<WalkStep>& walk : landscape.walks) {
    std::vector<double> distances(walk.size());
    std::ranges::transform(walk, distances.begin(), &WalkStep::canberra);
    svg += Polyline(distances, R"(class="walk" opacity="0.35")");
  }
  return svg + Polyline(landscape.Means(), R"(class="mean" stroke="black" stroke-width="3")") +
         "</g>\n</svg>\n";
}

}  // namespace kgp
