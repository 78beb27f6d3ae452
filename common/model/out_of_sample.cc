#include "common/model/out_of_sample.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <limits>
#include <set>

#include "common/data/classes.h"
#include "common/data/limits.h"
#include "common/data/sampling.h"
#include "common/data/schema.h"
#include "common/data/target_range.h"
#include "common/estimators/registry.h"
#include "common/expr/ensemble.h"
#include "common/measure/smoother.h"
#include "common/model/cross_fits.h"

namespace kgp {
namespace {

absl::StatusOr<OutOfSample> LeftOutOfFirstPartition(const Predictor& predictor) {
  const Rows& training = predictor.training();
  OutOfSample sample{.rows = predictor.partitioning().partitions.front()};
  const Rows references = Gather(training, sample.rows);
  sample.predictions.resize(references.count());
  for (const Member& member : MembersOf(predictor.program())) {
    KGP_ASSIGN_OR_RETURN(const v1::ValidateResult own,
                         EstimatorOf(member.program)
                             .CrossValidate(member.program, references,
                                            std::vector{LeaveOneOut({0, references.count()})}, {}));
    for (int row = 0; row < own.predictions_size(); ++row)
      sample.predictions[row] += member.weight * own.predictions(row);
  }
  return sample;
}

OutOfSample LeftOutOfMeasure(const Predictor& predictor) {
  const Rows& training = predictor.training();
  Random random(0, Purpose::kScoredRows);
  OutOfSample sample{.rows = SampleRows(training.count(), kSampleRows, random)};
  Evaluator evaluator;
  evaluator.Load(predictor.program());
  for (const WeightedSums& sums :
       Smooth(evaluator, Gather(training, sample.rows), sample.rows, training)) {
    sample.predictions.push_back(sums.HasWeight() ? sums.Average() : NAN);
  }
  return sample;
}

OutOfSample LeftOutByGroup(const Predictor& predictor) {
  OutOfSample sample{.is_by_group = true};
  for (const CrossFit& fit : CrossFitsOf(predictor, kSampleRows)) {
    sample.rows.insert(sample.rows.end(), fit.rows.begin(), fit.rows.end());
    for (const double value : fit.predictor.Predict(Gather(predictor.training(), fit.rows)).values)
      sample.predictions.push_back(std::isnan(value) ? value
                                                     : Standardise(predictor.target(), value));
  }
  return sample;
}

absl::StatusOr<OutOfSample> PredictNow(const Predictor& predictor) {
  OutOfSample sample;
  if (!predictor.training().groups().empty()) {
    sample = LeftOutByGroup(predictor);
  } else if (IsPredictor(predictor.program())) {
    KGP_ASSIGN_OR_RETURN(sample, LeftOutOfFirstPartition(predictor));
  } else {
    sample = LeftOutOfMeasure(predictor);
  }
  std::vector<uint32_t> answered = IndicesIn({0, sample.rows.size()});
  std::erase_if(answered,
                [&sample](uint32_t place) { return !std::isfinite(sample.predictions[place]); });
  if (answered.empty())
    return BadInput(
        "the model can predict none of its rows from the others, so its error is unknown");
  sample.rows = Gather(sample.rows, answered);
  sample.predictions = Gather(sample.predictions, answered);
  return sample;
}

}  // namespace

absl::StatusOr<OutOfSample> SampleIn(const v1::Exam& kept, const Predictor& predictor) {
  const int64_t each = std::max(1, predictor.target().classes_size());
  if (kept.rows().empty() || each * kept.rows_size() != kept.predictions_size() ||
      std::ranges::adjacent_find(kept.rows(), std::greater_equal()) != kept.rows().end() ||
      std::ranges::max(kept.rows()) >= predictor.training().count() ||
      !std::ranges::all_of(kept.predictions(), [](double value) { return std::isfinite(value); })) {
    return BadInput("the model's out-of-sample predictions do not match its rows");
  }
  return OutOfSample{.rows = {kept.rows().begin(), kept.rows().end()},
                     .predictions = {kept.predictions().begin(), kept.predictions().end()},
                     .is_by_group = kept.is_by_group()};
}

Outcomes OutcomesOf(const Predictor& predictor, const OutOfSample& sample) {
  constexpr double kLargest = std::numeric_limits<double>::max();
  Outcomes outcomes{sample.predictions, TargetsOf(predictor.training(), sample.rows)};
  if (HasClasses(predictor.target())) return outcomes;
  const std::vector<double> exposures = Gather(predictor.TrainingExposures(), sample.rows);
  for (size_t place = 0; place < sample.rows.size(); ++place) {
    const double exposure = exposures.empty() ? 1 : exposures[place];
    const double predicted =
        exposure * RestoredWithin(predictor.target(), outcomes.predicted[place]);
    outcomes.predicted[place] = std::clamp(predicted, -kLargest, kLargest);
    outcomes.actual[place] = RestoredTarget(predictor.target(), outcomes.actual[place], exposure);
  }
  return outcomes;
}

absl::StatusOr<OutOfSample> OutOfSampleOf(const v1::Model& model, const Predictor& predictor) {
  if (!HasClasses(predictor.target()) && model.exam().rows().empty()) return PredictNow(predictor);
  KGP_ASSIGN_OR_RETURN(OutOfSample sample, SampleIn(model.exam(), predictor));
  sample.kind = model.summary().error_kind();
  return sample;
}

absl::StatusOr<OutOfSample> OutOfSampleForIntervals(const v1::Model& model,
                                                    const Predictor& predictor) {
  // A group's rows err together, so a few groups say little however many rows they have. But the
  // latest times say most of those to come.
  constexpr size_t kEnoughGroups = 50;
  KGP_ASSIGN_OR_RETURN(OutOfSample kept, OutOfSampleOf(model, predictor));
  if (!model.out_of_fold().rows().empty()) {
    KGP_ASSIGN_OR_RETURN(const OutOfSample more, SampleIn(model.out_of_fold(), predictor));
    std::ranges::copy(more.rows, std::back_inserter(kept.rows));
    std::ranges::copy(more.predictions, std::back_inserter(kept.predictions));
  }
  const std::vector<uint32_t> groups = Gather(predictor.training().groups(), kept.rows);
  if (groups.empty() || kept.is_by_group || predictor.is_in_time() ||
      std::set(groups.begin(), groups.end()).size() >= kEnoughGroups || !IsQuickToFit(predictor)) {
    return kept;
  }
  return PredictNow(predictor).value_or(kept);
}

}  // namespace kgp
