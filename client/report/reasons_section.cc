#include "client/report/reasons_section.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "client/explain/own_units.h"
#include "client/explain/reason_words.h"
#include "client/report/html.h"
#include "common/data/classes.h"
#include "common/model/compaction/prototypes.h"

namespace kgp {
namespace {

constexpr size_t kCandidateRows = 100;
constexpr size_t kShownReasons = 6;

Rows MadeUpRows(const v1::Model& model, const Predictor& predictor) {
  const Rows& typical = predictor.typical();
  if (predictor.is_compact()) return typical;
  const std::vector<uint32_t> all = IndicesIn({0, typical.count()});
  Prototypes prototypes(predictor, model.schema(), typical, all);
  prototypes.Grow(IndicesIn({0, prototypes.pool().size()}), kCandidateRows);
  return prototypes.AsRows();
}

// By their first score: near the tenth, the middle and the ninth tenth.
std::vector<uint32_t> LowMiddleAndHigh(const Predictor& predictor, const Rows& rows) {
  const Rows candidates = Slice(rows, {0, std::min(rows.count(), 10 * kCandidateRows)});
  const std::vector<double> scores = ScoresOf(predictor, candidates);
  const auto score = [&](uint32_t row) { return scores[row * ScoreCount(predictor.target())]; };
  std::vector<uint32_t> order = IndicesIn({0, candidates.count()});
  std::erase_if(order, [&](uint32_t row) { return std::isnan(score(row)); });
  std::ranges::stable_sort(order, {}, score);
  if (order.size() <= 3) return order;
  return {order[order.size() / 10], order[order.size() / 2], order[9 * order.size() / 10]};
}

std::string CaseHtml(const std::string& title, const RowReasons& reasons,
                     const v1::Column& target) {
  std::string html = "<div class=\"case\">" + Element("h3", title) +
                     Element("small", BaseInWords(target, reasons) + '.') +
                     "<table class=\"words\">";
  const std::vector<Reason> largest = reasons.Largest(kShownReasons);
  for (const Reason& reason : largest) {
    const double length = 50 * std::abs(reason.contribution / largest.front().contribution);
    const bool is_up = reason.contribution > 0;
    html += HtmlRow(
        {reason.column, reason.cell, ContributionInWords(target, reason.contribution)}, "td",
        fmt::format(
            R"(<td class="pull"><div class="{}" style="left:{:.1f}%;width:{:.1f}%"></div></td>)",
            is_up ? "up" : "down", is_up ? 50 : 50 - length, length));
  }
  html += "</table>\n";
  for (const std::string& note :
       {RestInWords(target, reasons, kShownReasons), SamplingErrorInWords(target, reasons)}) {
    if (!note.empty()) html += Element("small", note + ". ");
  }
  return html + "</div>\n";
}

}  // namespace

std::string ReasonsHtml(const v1::Model& model, const Predictor& predictor,
                        const Examples& examples) {
  const bool has_rows = examples.rows.count() > 0;
  const Rows candidates = has_rows ? examples.rows : MadeUpRows(model, predictor);
  const std::vector<uint32_t> chosen = LowMiddleAndHigh(predictor, candidates);
  const Examples shown{.rows = Gather(candidates, chosen),
                       .exposures = Gather(examples.exposures, chosen),
                       .lines = Gather(examples.lines, chosen)};
  Predictions predictions = predictor.Predict(shown.rows);
  predictions.ApplyExposures(shown.exposures);
  const std::vector<RowReasons> all =
      ReasonsFor(Shapley(predictor, model.schema()), model.schema(), shown, predictions.values, 1);
  const v1::Column& target = predictor.target();
  std::string html = Element(
      "p",
      fmt::format(
          "How each column moves a prediction from that of a typical row, by Shapley values.{}",
          has_rows ? "" : " These rows are made up, each from three similar training rows."));
  for (size_t row = 0; row < all.size(); ++row) {
    if (std::isnan(all[row].base)) continue;
    const double value = predictions.values[row];
    const std::string verdict =
        HasClasses(target)
            ? fmt::format("{} ({})", LabelOf(target, value),
                          Percentage(predictions.probabilities[(row * target.classes().size()) +
                                                               static_cast<size_t>(value)]))
            : RoundInUnits(target, value);
    html += CaseHtml(
        fmt::format("{}: predicted {}",
                    has_rows ? fmt::format("Line {}", shown.lines[row]) : "A made-up row", verdict),
        all[row], target);
  }
  return html;
}

}  // namespace kgp
