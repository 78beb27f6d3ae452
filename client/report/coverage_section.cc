#include "client/report/coverage_section.h"

#include <algorithm>

#include <fmt/format.h>

#include "client/explain/own_units.h"
#include "client/report/html.h"
#include "common/base/text.h"

namespace kgp {
namespace {

// Rows that are in order of their predictions.
struct CoverageBand {
  explicit CoverageBand(std::span<const JudgedRow> own) : rows(own) {
    const auto count = static_cast<double>(rows.size());
    for (const JudgedRow& row : rows) {
      mean += row.mean / count;
      actual += row.target / count;
      lower += row.interval.lower / count;
      upper += row.interval.upper / count;
      below += row.target < row.interval.lower ? 1 / count : 0;
      above += row.target > row.interval.upper ? 1 / count : 0;
    }
  }

  double covered() const { return std::max(0.0, 1 - below - above); }

  TextRow Cells(const std::string& name, const v1::Column& target) const {
    return {name,
            Grouped(rows.size()),
            Percentage(covered()),
            Percentage(below),
            Percentage(above),
            GapInUnits(target, upper - lower),
            GapInUnits(target, mean),
            GapInUnits(target, actual)};
  }

  std::span<const JudgedRow> rows;
  // Means over them, and then shares.
  double mean = 0;
  double actual = 0;
  double lower = 0;
  double upper = 0;
  double below = 0;
  double above = 0;
};

}  // namespace

std::string CoverageSection(const Evidence& evidence, const v1::Column& target) {
  constexpr size_t kMostBands = 5;
  constexpr size_t kFewestRows = 20;
  if (evidence.judged.empty()) return "";
  std::vector<JudgedRow> rows = evidence.judged;
  std::ranges::stable_sort(rows, {}, &JudgedRow::mean);
  const size_t count = std::clamp<size_t>(rows.size() / kFewestRows, 1, kMostBands);

  std::string table = "<table>" + HtmlRow({"predicted", "rows", "covered", "below", "above",
                                           "mean width", "mean predicted", "mean actual"},
                                          "th");
  Series coverage{Series::Look::kLineAndDots};
  std::vector<Series> reaches = {{.look = Series::Look::kLine, .name = "lower"},
                                 {.look = Series::Look::kLine, .name = "upper"},
                                 {.look = Series::Look::kDots, .name = "actual"}};
  for (size_t place = 0; place < count; ++place) {
    const size_t first = place * rows.size() / count;
    const size_t end = (place + 1) * rows.size() / count;
    const CoverageBand band({&rows[first], end - first});
    table += HtmlRow(
        band.Cells(fmt::format("{} to {}", ValueInUnits(target, band.rows.front().mean, 0.01),
                               ValueInUnits(target, band.rows.back().mean, 0.01)),
                   target));
    coverage.x.push_back(band.mean);
    coverage.y.push_back(band.covered());
    reaches[0].y.push_back(band.lower);
    reaches[1].y.push_back(band.upper);
    reaches[2].y.push_back(band.actual);
  }
  for (Series& series : reaches) series.x = coverage.x;
  table += HtmlRow(CoverageBand(rows).Cells("all", target)) + "</table>\n";

  const ChartSide predicted = SideFor("predicted ", target);
  const Series promise{
      Series::Look::kGuide, {coverage.x.front(), coverage.x.back()}, {kUsualLevel, kUsualLevel}};
  ChartSide covered = ShareSide("rows covered");
  covered.also = {0.5, 1};
  const std::string rows_in_words =
      evidence.marks ? evidence.rows_in_words
                     : Counted(rows.size(), "training row") +
                           ", each predicted from other rows. They also calibrated the intervals, "
                           "so a file of new rows is a harder test";
  return Section(
      "coverage", "Intervals",
      Element("p", fmt::format("How often the {:g}% intervals hold, on {}.", 100 * kUsualLevel,
                               rows_in_words)) +
          table + "<div class=\"pair\">" +
          Captioned(
              {"Coverage by the size of the prediction", predicted, covered, {promise, coverage}},
              "Coverage by the size of the prediction. It should stay near the line.") +
          Captioned(
              {"Intervals by the size of the prediction", predicted, SideFor("", target), reaches},
              "The mean ends of the intervals, and the mean target, in the same bands.") +
          "</div>\n");
}

}  // namespace kgp
