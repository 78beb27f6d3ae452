#include "client/report/classifier_sections.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "client/explain/model_facts.h"
#include "client/output/text_layout.h"
#include "client/report/html.h"
#include "client/report/threshold_section.h"
#include "common/base/text.h"
#include "common/data/classes.h"

namespace kgp {
namespace {

ClassScores ClassScoresFromProto(const v1::ClassScores& message) {
  return {.accuracy = message.accuracy(),
          .balanced_accuracy = message.balanced_accuracy(),
          .log_loss = message.log_loss()};
}

// The model's, the baseline's, and those of the classes' shares.
struct ScoreColumns {
  std::array<ClassScores, 3> scores;
  std::optional<std::array<RankingScores, 3>> rankings;
  bool has_baseline = true;
};

std::string ClassScoreTable(const std::string& rows_in_words, const ScoreColumns& columns) {
  std::string html =
      Element("p", fmt::format("On {}:", rows_in_words)) + "<table>" +
      HtmlRow({"", "this model", "plain RBF kernel", "always the class priors"}, "th");
  const auto add = [&](const std::string& name, const auto& all, auto field, auto cell) {
    html += HtmlRow({name, cell(all[0].*field), columns.has_baseline ? cell(all[1].*field) : "n/a",
                     cell(all[2].*field)});
  };
  add("Accuracy", columns.scores, &ClassScores::accuracy, Percentage);
  add("Balanced accuracy", columns.scores, &ClassScores::balanced_accuracy, Percentage);
  add("Log loss", columns.scores, &ClassScores::log_loss, Figure);
  if (columns.rankings) {
    add("AUC", *columns.rankings, &RankingScores::auc, Figure);
    add("Average precision", *columns.rankings, &RankingScores::average_precision, Figure);
    add("Brier score", *columns.rankings, &RankingScores::brier, Figure);
  }
  return html + "</table>\n";
}

std::string ClassScoreTables(const v1::Model& model, const Rows& training, const Evidence& evidence,
                             ClassOutcomes outcomes) {
  const v1::Summary& summary = model.summary();
  std::string html;
  if (evidence.marks && evidence.marks->comparison.classes) {
    const auto& kept = model.compact().class_priors();
    const std::vector<double> shares =
        ForEveryRow(model.has_compact() ? std::vector(kept.begin(), kept.end())
                                        : ClassPriors(training, outcomes.classes),
                    outcomes.actual.size());
    outcomes.probabilities = shares;
    const Comparison::OfClasses& both = *evidence.marks->comparison.classes;
    html += ClassScoreTable(evidence.rows_in_words,
                            {{both.model, both.baseline, ScoreClasses(outcomes)},
                             {{both.model_ranking, both.baseline_ranking, ScoreRanking(outcomes)}},
                             evidence.marks->comparison.has_baseline});
  }
  return html +
         ClassScoreTable(ScoredRowsInWords(summary.error_kind(), summary.scored_rows()),
                         {{ClassScoresFromProto(summary.fit().class_scores()),
                           ClassScoresFromProto(summary.baseline().class_scores()),
                           ClassScoresFromProto(summary.shares())}}) +
         Element("small",
                 "Balanced accuracy gives each class an equal say. Log loss judges the "
                 "probabilities, and 0 is perfect. The baseline is an SVM in which all columns "
                 "count alike. In the charts of the search, NMSE is the probabilities' squared "
                 "error over that of the class priors.");
}

std::string ConfusionMatrix(const ClassOutcomes& outcomes, const v1::Column& target) {
  constexpr size_t kLabelWidth = 24;
  // The last row is for labels that the model has no class for.
  std::vector counts(outcomes.classes + 1, std::vector<size_t>(outcomes.classes));
  for (size_t row = 0; row < outcomes.actual.size(); ++row) {
    if (outcomes.weight(row) > 0)
      ++counts[std::min(static_cast<size_t>(outcomes.actual[row]), outcomes.classes)]
              [outcomes.Predicted(row)];
  }
  TextRow labels = LabelsOf(target);
  for (std::string& label : labels) label = Shortened(label, kLabelWidth);
  TextRow head = {"actual ↓ predicted →"};
  head.insert(head.end(), labels.begin(), labels.end());
  head.emplace_back("right");
  labels.emplace_back("(no class of the model)");
  std::string html = "<table class=\"confusion\">" + HtmlRow(head, "th");
  for (size_t actual = 0; actual < counts.size(); ++actual) {
    const auto total = std::accumulate(counts[actual].begin(), counts[actual].end(), size_t{0});
    if (total == 0 && actual == outcomes.classes) break;
    std::string cells;
    for (size_t predicted = 0; predicted < outcomes.classes; ++predicted) {
      const size_t count = counts[actual][predicted];
      const std::string_view miss = count == 0 ? "none" : "wrong";
      cells += fmt::format("<td class=\"{}\">{}</td>", predicted == actual ? "right" : miss,
                           Grouped(count));
    }
    const size_t right = actual < outcomes.classes ? counts[actual][actual] : 0;
    html += HtmlRow({labels[actual]}, "td",
                    cells + Element("td", total == 0 ? "n/a"
                                                     : Percentage(static_cast<double>(right) /
                                                                  static_cast<double>(total))));
  }
  return html + "</table>\n";
}

}  // namespace

std::string ClassSections(const v1::Model& model, const Predictor& predictor,
                          const Evidence& evidence) {
  const v1::Column& target = predictor.target();
  const ClassOutcomes outcomes{static_cast<size_t>(target.classes_size()),
                               evidence.outcomes.predicted, evidence.outcomes.actual,
                               evidence.weights, Decision(target)};
  std::string scores = Section(
      "scores", "Scores",
      ClassScoreTables(model, predictor.training(), evidence, outcomes) + BacktestHtml(model));
  if (evidence.outcomes.actual.empty()) return scores;
  return scores +
         Section("confusion", "Confusion matrix",
                 Element("p", fmt::format("It counts {}.", evidence.rows_in_words)) +
                     ConfusionMatrix(outcomes, target)) +
         ThresholdSection(outcomes, target) +
         Section("calibration", "Calibration",
                 "<div class=\"pair\">" +
                     Captioned(CalibrationChart(outcomes, target),
                               "The same rows, in bands of probability. If the probabilities mean "
                               "what they say, the dots lie on the line. A band with few rows may "
                               "stray by chance.") +
                     "</div>\n");
}

}  // namespace kgp
