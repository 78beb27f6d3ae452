#include "client/report/explanation_sections.h"

#include <algorithm>

#include <fmt/format.h>

#include "client/explain/account.h"
#include "client/explain/own_units.h"
#include "client/report/html.h"
#include "client/report/reasons_section.h"
#include "common/base/text.h"
#include "common/data/classes.h"
#include "common/model/explanation/scores.h"
#include "common/model/explanation/similarity.h"

namespace kgp {
namespace {

std::string ImportanceTable(const Overview& overview, const v1::Schema& schema) {
  std::string html = Element("p", ImportanceInWords(schema)) + "<table class=\"words\">" +
                     HtmlRow({"column", "moves by", "share", "", overview.lead}, "th");
  const std::vector<Importance>& importances = overview.importances;
  for (size_t place = 0; place < importances.size(); ++place) {
    const Importance& importance = importances[place];
    const double length = importance.share > 0 ? importance.share / importances.front().share : 0;
    html += HtmlRow(
        {importance.column.name,
         HasClasses(schema.target()) ? Percentage(importance.change)
                                     : GapInUnits(schema.target(), importance.change),
         Percentage(importance.share)},
        "td",
        fmt::format(R"(<td class="bar"><div style="width:{:.1f}%"></div></td>)", 100 * length) +
            Element("td", place < overview.effects.size() ? overview.effects[place] : ""));
  }
  return html + "</table>\n";
}

std::string EffectsHtml(const Overview& overview, const Predictor& predictor,
                        const v1::Schema& schema) {
  constexpr size_t kMostEffects = 24;
  constexpr size_t kIntervals = 20;
  constexpr size_t kLabels = 10;
  const std::vector<Importance>& importances = overview.importances;
  const Rows& probes = overview.probes;
  std::vector<Effect> effects;
  for (const auto& [column, change, share] : importances) {
    if (effects.size() == kMostEffects || !IsUsed(column, predictor)) continue;
    const std::vector<Level> levels =
        column.type == ColumnType::kCategory
            ? LabelLevels(predictor, schema, column, kLabels)
            : QuantileLevels(predictor, schema, column, 0, kIntervals);
    effects.push_back(EffectOf(predictor, schema, column, levels, probes));
    if (effects.back().points.empty()) effects.pop_back();
  }
  if (effects.empty()) return Element("p", "No column has one.");
  AddStandardErrors(predictor, schema, probes, effects);
  std::string html = Element(
      "p", fmt::format("The mean {} if every row had one value in a column{}. The dots are "
                       "evenly spaced ranks of the training rows, so the data is thin where they "
                       "lie far apart. {} This describes the model, and proves no cause.",
                       HasClasses(schema.target()) ? "probability" : "prediction",
                       effects.size() < importances.size()
                           ? fmt::format(", for the {} most important", effects.size())
                           : "",
                       effects.front().points.front().standard_errors.empty()
                           ? "Their uncertainty would take the training rows to find."
                           : "Bands and bars are two standard errors: how far the shape could move "
                             "with other training rows."));
  html += "<div class=\"many\">";
  for (const Chart& chart : EffectCharts(effects, schema)) html += Captioned(chart, "");
  return html + "</div>\n";
}

std::string InteractionsHtml(const Overview& overview, const v1::Schema& schema) {
  if (overview.interactions.empty())
    return Element("p", "No two of the main columns do much more than add up.");
  std::string html = "<div class=\"pair\">";
  for (const auto& [effect, words] : overview.interactions)
    html += Captioned(InteractionChart(effect, schema),
                      fmt::format("Each colour is a value of {}. {}", effect.second.name, words));
  return html + "</div>\n";
}

// A series for each quarter of the predictions, or for each predicted class.
std::vector<Series> MapSeries(const Similarity::Map& map, const std::vector<double>& predictions,
                              const v1::Column& target) {
  constexpr size_t kShades = 4;
  std::vector<double> sorted = predictions;
  std::erase_if(sorted, [](double value) { return std::isnan(value); });
  std::ranges::sort(sorted);
  std::vector<Series> all(HasClasses(target) ? target.classes().size() : kShades);
  for (size_t row = 0; row < predictions.size(); ++row) {
    const double value = predictions[row];
    if (std::isnan(value)) continue;
    const size_t place =
        HasClasses(target)
            ? static_cast<size_t>(value)
            : kShades * (std::ranges::lower_bound(sorted, value) - sorted.begin()) / sorted.size();
    all[place].x.push_back(map.across[row]);
    all[place].y.push_back(map.up[row]);
    all[place].name =
        HasClasses(target)
            ? Shortened(LabelOf(target, value), 8)
            : "≥ " + Shortened(RoundInUnits(target, sorted[place * sorted.size() / kShades]), 11);
  }
  return all;
}

std::string SimilarityHtml(const Overview& overview, const Predictor& predictor) {
  constexpr size_t kMappedRows = 500;
  const std::optional<Similarity> similarity = Similarity::Of(predictor);
  if (!similarity || overview.similarity.columns.empty())
    return Element("p", "This model compares no rows.");
  std::string html =
      "<div class=\"pair\"><div>" + Element("p", overview.similarity.lead) + "<ul>\n";
  for (const std::string& column : overview.similarity.columns) html += Element("li", column);
  html += "</ul>\n";
  for (const std::string& labels : overview.alike_labels) html += Element("p", labels);
  const Rows rows = ProbesOf(predictor, kMappedRows);
  const Similarity::Map map = similarity->MapOf(rows);
  const auto unlabelled = [](double /*value*/, double /*step*/) { return std::string(); };
  const Chart chart{"A map of the rows under the learned similarity",
                    {.label = unlabelled},
                    {.label = unlabelled},
                    MapSeries(map, predictor.Predict(rows).values, predictor.target()),
                    !HasClasses(predictor.target())};
  return html + "</div>" +
         Captioned(chart,
                   fmt::format(
                       "A map of {}, coloured by their predictions. Similar ones lie close. "
                       "The two directions have no unit, and show {:.0f}% of the differences.",
                       Counted(rows.count(), predictor.is_compact() ? "prototype" : "training row"),
                       100 * map.shown)) +
         "</div>\n";
}

}  // namespace

std::string ExplanationSections(const v1::Model& model, const Predictor& predictor,
                                const Evidence& evidence) {
  const v1::Schema& schema = model.schema();
  const Overview overview = OverviewOf(model, predictor);
  return Section("importance", "What matters", ImportanceTable(overview, schema)) +
         Section("effects", "Each column's effect", EffectsHtml(overview, predictor, schema)) +
         Section("interactions", "Interactions", InteractionsHtml(overview, schema)) +
         Section("reasons", "Reasons for some predictions",
                 ReasonsHtml(model, predictor, evidence.examples)) +
         Section("similarity", "What \"similar\" means", SimilarityHtml(overview, predictor));
}

}  // namespace kgp
