#include "common/model/exam.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "common/data/limits.h"
#include "common/data/sampling.h"
#include "common/data/schema.h"
#include "common/learn/smoother.h"
#include "common/learn/validation.h"
#include "common/model/blind_fits.h"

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
  const int64_t each = std::max(1, predictor.target().classes_size());
  if (kept.rows().empty() && each == 1)
    return IsPredictor(predictor.program()) ? ExamOfFirstCell(predictor) : ExamOfMeasure(predictor);
  if (kept.rows().empty() || each * kept.rows_size() != kept.predictions_size() ||
      std::ranges::adjacent_find(kept.rows(), std::greater_equal()) != kept.rows().end() ||
      std::ranges::max(kept.rows()) >= predictor.training().count() ||
      !std::ranges::all_of(kept.predictions(), [](double value) { return std::isfinite(value); })) {
    return BadInput("the model's exam does not match its rows");
  }
  return Exam{{kept.rows().begin(), kept.rows().end()},
              {kept.predictions().begin(), kept.predictions().end()},
              model.summary().error_kind()};
}

absl::StatusOr<Exam> ExamForIntervals(const v1::Model& model, const Predictor& predictor) {
  const Rows& training = predictor.training();
  const bool is_held_out =
      !model.exam().rows().empty() && model.summary().error_kind() != v1::ERROR_KIND_TRAINING;
  if (training.groups().empty()) return ExamOf(model, predictor);
  if (is_held_out) {
    // A group's rows err together, so a few groups say little however many rows they have. But
    // only the held-out rows are later than all that predicted them.
    constexpr size_t kEnoughGroups = 50;
    KGP_ASSIGN_OR_RETURN(Exam kept, ExamOf(model, predictor));
    const std::vector<uint32_t> groups = Gather(training.groups(), kept.rows);
    if (!model.spec().table().time().empty() ||
        std::set(groups.begin(), groups.end()).size() >= kEnoughGroups) {
      return kept;
    }
  }
  Exam exam{.is_by_group = true};
  for (const BlindFit& fit : BlindFitsOf(predictor, kSampleRows)) {
    exam.rows.insert(exam.rows.end(), fit.rows.begin(), fit.rows.end());
    for (const double value : fit.predictor.Predict(Gather(training, fit.rows)).values) {
      const double standardised = Standardise(predictor.target(), value);
      exam.predictions.push_back(std::isfinite(standardised) ? standardised : 0);
    }
  }
  return exam.rows.empty() ? ExamOf(model, predictor) : exam;
}

}  // namespace kgp
