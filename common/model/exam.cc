#include "common/model/exam.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "common/data/limits.h"
#include "common/data/sampling.h"
#include "common/learn/smoother.h"
#include "common/learn/validation.h"

namespace kgp {
namespace {

absl::StatusOr<Exam> ExamOfFirstCell(const Predictor& predictor) {
  const Rows& training = predictor.training();
  Exam exam{.rows = predictor.partition().cells.front()};
  const Rows cell = Ranks(training).Append(Gather(training, exam.rows));
  exam.predictions.resize(cell.count());
  for (const Member& member : MembersOf(predictor.program())) {
    KGP_ASSIGN_OR_RETURN(const std::vector<double> own, CrossValidate(member.program, cell, {}));
    for (size_t row = 0; row < own.size(); ++row) exam.predictions[row] += member.share * own[row];
  }
  return exam;
}

Exam ExamOfMeasure(const Predictor& predictor) {
  const Rows& training = predictor.training();
  Random random(0, Purpose::kScoredRows);
  Exam exam{.rows = SampleRows(training.count(), kSampleRows, random)};
  Evaluator evaluator;
  evaluator.Load(predictor.program());
  for (const WeightedSums& sums :
       Smooth(evaluator, Gather(training, exam.rows), exam.rows, {0, training})) {
    exam.predictions.push_back(sums.Average());
  }
  return exam;
}

}  // namespace

absl::StatusOr<Exam> ExamOf(const v1::Model& model, const Predictor& predictor) {
  const v1::Exam& kept = model.exam();
  if (kept.rows().empty())
    return IsPredictor(predictor.program()) ? ExamOfFirstCell(predictor) : ExamOfMeasure(predictor);
  if (kept.rows_size() != kept.predictions_size() ||
      std::ranges::adjacent_find(kept.rows(), std::greater_equal()) != kept.rows().end() ||
      std::ranges::max(kept.rows()) >= predictor.training().count() ||
      !std::ranges::all_of(kept.predictions(), [](double value) { return std::isfinite(value); })) {
    return BadInput("the model's exam does not match its rows");
  }
  return Exam{{kept.rows().begin(), kept.rows().end()},
              {kept.predictions().begin(), kept.predictions().end()},
              model.summary().error_kind()};
}

}  // namespace kgp
