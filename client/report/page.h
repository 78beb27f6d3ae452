#pragma once

#include <optional>
#include <string>

#include "client/output/reporter.h"
#include "client/report/report_charts.h"
#include "common/model/predictor.h"

namespace kgp {

// The rows that a report judges the model on. A compact model has none of its own.
struct Evidence {
  // As in "150 rows of test.csv".
  std::string rows_in_words;
  Outcomes outcomes;
  // Absent if they are the model's own exam.
  struct Marks {
    Comparison comparison;
    Scores mean;
  };
  std::optional<Marks> marks;
  // Empty if the rows count alike.
  std::vector<double> weights;
  // For numbers, at the usual level. Without marks, they are the rows that calibrated the
  // intervals. Empty if those are too few.
  std::vector<JudgedRow> judged;
  // With marks: the rows themselves.
  Examples examples;
};

// The error on later rows, and which error holds when. Empty if there was no backtest.
std::string BacktestHtml(const v1::Model& model);

// One HTML page, which has no script and loads nothing.
std::string ReportPage(const v1::Model& model, const Predictor& predictor,
                       const Evidence& evidence);

}  // namespace kgp
