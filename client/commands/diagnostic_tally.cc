#include "client/commands/diagnostic_tally.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/base/text.h"
#include "common/measure/head.h"

namespace kgp {
namespace {

std::string Named(const std::vector<std::string>& labels) {
  std::vector<std::string> named;
  for (const std::string& label : labels) {
    if (named.size() == kMostNamedLabels) return fmt::format("{} and more", fmt::join(named, ", "));
    named.push_back(label.empty() ? "a missing one" : Quoted(label));
  }
  return fmt::to_string(fmt::join(named, ", "));
}

}  // namespace

void DiagnosticTally::Add(const Examples& examples, const Predictions& predictions) {
  const auto add = [&examples](const std::vector<size_t>& rows, Count& count) {
    if (count.rows == 0 && !rows.empty()) count.first_line = examples.lines[rows.front()];
    count.rows += rows.size();
  };
  path_ = examples.path;
  add(examples.rows_with_new_gaps, new_gaps_);
  for (const NewLabels& own : examples.new_labels) {
    auto count = std::ranges::find(new_labels_, own.column, &LabelCount::column);
    if (count == new_labels_.end()) count = new_labels_.insert(count, {{}, own.column});
    add(own.rows, *count);
    for (const std::string& label : own.labels) {
      if (count->labels.size() <= kMostNamedLabels && std::ranges::count(count->labels, label) == 0)
        count->labels.push_back(label);
    }
  }
  add(predictions.far_rows, far_);
  add(predictions.unanswered_rows, unanswered_);
}

void DiagnosticTally::Warn(const Predictor& predictor, Console& console) const {
  Warn(console, WhyNoAnswer(predictor.program()));
}

void DiagnosticTally::Warn(Console& console, std::string_view why_no_answer) const {
  const auto warn = [&](const Count& count, DiagnosticCode code, std::string_view cause,
                        const std::string& column = "") {
    if (count.rows == 0) return;
    console.Warn(Diagnose(code,
                          fmt::format("{}, the first {}: {}", Counted(count.rows, "row"),
                                      OnLine(path_, count.first_line), cause),
                          {.line = count.first_line, .column = column}));
  };
  warn(new_gaps_, "new-gap",
       "a number is missing that every training row had, so a typical one fills in");
  for (const LabelCount& count : new_labels_) {
    warn(count, "new-label",
         fmt::format(
             "a label is not one that the model knows, so it matches none: {} in the column {}",
             Named(count.labels), Quoted(count.column)),
         count.column);
  }
  warn(far_, "far-from-training", "far outside the training data, so the prediction means little");
  warn(unanswered_, "no-prediction", fmt::format("{}, so there is no prediction", why_no_answer));
}

}  // namespace kgp
