#include "client/report/page.h"

#include <cmath>

#include <fmt/format.h>

#include "client/explain/equations.h"
#include "client/explain/model_facts.h"
#include "client/explain/own_units.h"
#include "client/explain/typesetting.h"
#include "client/output/backtest_words.h"
#include "client/output/escapes.h"
#include "client/report/classifier_sections.h"
#include "client/report/coverage_section.h"
#include "client/report/explanation_sections.h"
#include "client/report/html.h"
#include "common/base/text.h"
#include "common/data/classes.h"
#include "common/data/sampling.h"
#include "common/data/schema.h"

namespace kgp {

// The build embeds it.
std::string_view ReportStyle();

namespace {

constexpr size_t kMostPoints = 2000;

std::string ScoreTable(const v1::Model& model, const Evidence& evidence) {
  const v1::Summary& summary = model.summary();
  const v1::Column& target = model.schema().target();
  const std::string head =
      "<table>" + HtmlRow({"", "this model", "Euclidean distance", "always the mean"}, "th");
  const auto row = [](const std::string& name, const auto& models, auto cell) {
    TextRow cells = {name};
    for (const auto& each : models) cells.push_back(cell(each));
    return HtmlRow(cells);
  };
  std::string html;
  if (evidence.marks) {
    const std::array all = {evidence.marks->comparison.model, evidence.marks->comparison.baseline,
                            evidence.marks->mean};
    const auto marks = [&](const std::string& name, auto cell) {
      return row(name, all, [&](const Scores& s) {
        return &s == &all[1] && !evidence.marks->comparison.has_baseline ? "n/a" : cell(s);
      });
    };
    html +=
        Element("p", fmt::format("On {}:", evidence.rows_in_words)) + head +
        marks("Typical error (RMSE)", [&](const Scores& s) { return GapInUnits(target, s.rmse); }) +
        marks("Mean absolute error", [&](const Scores& s) { return GapInUnits(target, s.mae); }) +
        marks("Bias", [&](const Scores& s) { return GapInUnits(target, s.bias); }) +
        marks("R²", [](const Scores& s) { return Figure(s.r2); }) +
        marks("NMSE", [](const Scores& s) { return Figure(s.nmse); }) + "</table>\n";
  }
  // An old model does not have the mean's.
  const std::array<std::optional<double>, 3> errors = {
      summary.fit().nmse(), summary.baseline().nmse(),
      summary.mean_nmse() > 0 ? std::optional(summary.mean_nmse()) : std::nullopt};
  const auto typical = [&](std::optional<double> nmse) {
    return nmse ? GapInUnits(target, std::sqrt(*nmse) * OwnDeviation(target)) : Figure(nmse);
  };
  return html +
         Element("p", fmt::format("On {}:",
                                  ScoredRowsInWords(summary.error_kind(), summary.scored_rows()))) +
         head + row("Typical error (RMSE)", errors, typical) + row("NMSE", errors, Figure) +
         "</table>\n" +
         Element("small",
                 "NMSE is the mean squared error over the variance of the training rows: 0 is "
                 "perfect, and about 1 is no better than their mean. The Euclidean baseline "
                 "averages the nearest rows, with all columns counting alike.");
}

std::string FitCharts(const Evidence& evidence, const v1::Column& target) {
  Random random(0, Purpose::kExplainedRows);
  const size_t count = evidence.outcomes.actual.size();
  const std::vector<uint32_t> rows = SampleRows(count, kMostPoints, random);
  const Outcomes shown{Gather(evidence.outcomes.predicted, rows),
                       Gather(evidence.outcomes.actual, rows)};
  return Element("p", fmt::format("The dots are {}{}.",
                                  count > rows.size() ? Grouped(rows.size()) + " drawn from " : "",
                                  evidence.rows_in_words)) +
         "<div class=\"pair\">" +
         Captioned(FitChart(shown, target),
                   "Predicted against actual. A perfect model lies on the line.") +
         Captioned(ResidualChart(shown, target),
                   "Residuals. A curve or a funnel shows where the model is weaker.") +
         "</div>\n";
}

std::string NumberSections(const v1::Model& model, const Evidence& evidence) {
  const v1::Column& target = model.schema().target();
  std::string scores =
      Section("scores", "Scores", ScoreTable(model, evidence) + BacktestHtml(model));
  if (evidence.outcomes.actual.empty()) return scores;
  return scores + Section("fit", "Predictions and residuals", FitCharts(evidence, target)) +
         CoverageSection(evidence, target);
}

std::string FormulaHtml(const Equations& equations) {
  std::string html = Element("p", equations.summary) + "<div class=\"equations\">\n";
  for (const Equation& line : equations.lines) {
    html += "<p>";
    for (const std::string& piece : PiecesOf(line)) html += Element("span", piece);
    html += "</p>\n";
  }
  html += "</div>\n<ul>\n";
  for (const std::string& entry : equations.key) html += Element("li", entry);
  return html + "</ul>\n";
}

std::string SearchHtml(const v1::Model& model) {
  std::string charts;
  if (!model.progress().generations().empty()) {
    charts +=
        Captioned(ProgressChart(model.progress()),
                  "Progress by island: the error of its fittest formula, on rows that the "
                  "search saw. It may rise, since formulas also compete on size or on fresh rows.");
  }
  if (!model.summary().front().empty()) {
    charts += Captioned(FrontChart(model.summary()),
                        "The front of error against size: the finalists that no shorter one beat.");
  }
  return charts.empty() ? Element("p", "This model file holds no record of a search.")
                        : "<div class=\"pair\">" + charts + "</div>\n";
}

std::string FactsHtml(const v1::Model& model) {
  std::string html = "<table class=\"facts\">";
  for (const TextRow& fact : FactsOf(model)) html += HtmlRow(fact);
  return html + "</table>\n<details>" + Element("summary", "The program that runs") +
         Element("code", model.summary().fit().measure()) + "</details>\n";
}

}  // namespace

std::string BacktestHtml(const v1::Model& model) {
  const std::optional<BacktestWords> words = BacktestInWords(model.summary(), model.schema());
  if (!words) return "";
  const v1::Fit& own = model.summary().fit();
  const v1::Fit& later = model.summary().backtests(0).fit();
  const auto cell = [](const v1::Fit& fit) {
    return Figure(fit.has_class_scores() ? fit.class_scores().log_loss() : fit.nmse());
  };
  return Element("p", words->advice) + "<table>" +
         HtmlRow({"", "within the training period", "later rows"}, "th") +
         HtmlRow({own.has_class_scores() ? "Log loss" : "NMSE", cell(own), cell(later)}) +
         "</table>\n";
}

std::string ReportPage(const v1::Model& model, const Predictor& predictor,
                       const Evidence& evidence) {
  const v1::Schema& schema = model.schema();
  const std::string title = "A model of " + schema.target().name();
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
{}<style>
{}</style>
</head>
<body>
)",
                     Element("title", title), ReportStyle()) +
         Element("h1", title) +
         Element("p", fmt::format("kgp learned it from {} and {}.",
                                  Counted(TrainingRowCount(model), "row"),
                                  Counted(SourceColumns(schema).size(), "column"))) +
         (HasClasses(schema.target()) ? ClassSections(model, predictor, evidence)
                                      : NumberSections(model, evidence)) +
         ExplanationSections(model, predictor, evidence) +
         Section("formula", "Formula", FormulaHtml(EquationsOf(predictor, schema))) +
         Section("search", "The search", SearchHtml(model)) +
         Section("facts", "The model file", FactsHtml(model)) + "</body>\n</html>\n";
}

}  // namespace kgp
