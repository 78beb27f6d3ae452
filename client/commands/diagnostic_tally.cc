#include "client/commands/diagnostic_tally.h"

#include <vector>

#include "common/base/text.h"
#include "common/measure/head.h"

namespace kgp {

void DiagnosticTally::Add(const Examples& examples, const Predictions& predictions) {
  const auto add = [&examples](const std::vector<size_t>& rows, Count& count) {
    if (count.rows == 0 && !rows.empty()) count.first_line = examples.lines[rows.front()];
    count.rows += rows.size();
  };
  path_ = examples.path;
  add(examples.rows_with_new_gaps, new_gaps_);
  add(examples.rows_with_new_labels, new_labels_);
  add(predictions.far_rows, far_);
  add(predictions.unanswered_rows, unanswered_);
}

void DiagnosticTally::Warn(const Predictor& predictor, Console& console) const {
  Warn(console, WhyNoAnswer(predictor.program()));
}

void DiagnosticTally::Warn(Console& console, std::string_view why_no_answer) const {
  const auto warn = [&](const Count& count, DiagnosticCode code, std::string_view cause) {
    if (count.rows == 0) return;
    console.Warn(Diagnose(code,
                          fmt::format("{}, the first {}: {}", Counted(count.rows, "row"),
                                      OnLine(path_, count.first_line), cause),
                          {.line = count.first_line}));
  };
  warn(new_gaps_, "new-gap",
       "a number is missing that every training row had, so a typical one fills in");
  warn(new_labels_, "new-label", "a label is not one that the model knows, so it matches none");
  warn(far_, "far-from-training", "far outside the training data, so the prediction means little");
  warn(unanswered_, "no-prediction", fmt::format("{}, so there is no prediction", why_no_answer));
}

}  // namespace kgp
