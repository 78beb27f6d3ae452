#include "common/model/predictor.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/data/classes.h"
#include "common/data/schema.h"
#include "common/data/shard.h"
#include "common/data/target_range.h"
#include "common/estimators/registry.h"
#include "common/expr/ensemble.h"
#include "common/expr/parse.h"
#include "common/model/parallel.h"
#include "common/model/stored_fit.h"
#include "common/selection/retransformation.h"

namespace kgp {

FeatureRanges::FeatureRanges(const Rows& training) : ranges_(training.features()) {
  for (size_t feature = 0; feature < ranges_.size(); ++feature)
    ranges_[feature] = std::ranges::minmax(training.column(feature));
}

std::vector<size_t> FeatureRanges::FarRows(const Rows& rows) const {
  std::vector<bool> is_far(rows.count());
  for (size_t feature = 0; feature < rows.features(); ++feature) {
    const auto [least, most] = ranges_[feature];
    for (size_t row = 0; row < rows.count(); ++row) {
      const float value = rows.column(feature)[row];
      if (std::max(least - value, value - most) > most - least) is_far[row] = true;
    }
  }
  std::vector<size_t> far_rows;
  for (size_t row = 0; row < rows.count(); ++row) {
    if (is_far[row]) far_rows.push_back(row);
  }
  return far_rows;
}

void Predictions::Append(const Predictions& later) {
  for (const size_t row : later.unanswered_rows) unanswered_rows.push_back(values.size() + row);
  for (const size_t row : later.far_rows) far_rows.push_back(values.size() + row);
  values.insert(values.end(), later.values.begin(), later.values.end());
  probabilities.insert(probabilities.end(), later.probabilities.begin(), later.probabilities.end());
}

void Predictions::ApplyExposures(std::span<const double> exposures) {
  for (size_t row = 0; row < exposures.size(); ++row) {
    if (std::isnan(values[row])) continue;
    values[row] *= exposures[row];
    if (std::isfinite(values[row])) continue;
    values[row] = NAN;
    unanswered_rows.insert(std::ranges::upper_bound(unanswered_rows, row), row);
  }
}

void Predictions::Decide(const Decision& decision) {
  const size_t classes = values.empty() ? 0 : probabilities.size() / values.size();
  for (size_t row = 0; row < values.size() && classes > 0; ++row) {
    const std::span<const double> own = std::span(probabilities).subspan(row * classes, classes);
    values[row] = std::isnan(own.front()) ? NAN : static_cast<double>(decision.ClassFor(own));
  }
}

absl::StatusOr<Predictor> Predictor::Create(const v1::Model& model, const v1::Fit& fit) {
  KGP_RETURN_IF_ERROR(At("the model's schema", CheckSchema(model.schema())));
  KGP_ASSIGN_OR_RETURN(Program measure, At("the model's measure", ParseProgram(fit.measure())));
  KGP_ASSIGN_OR_RETURN(Rows training, At("the model's rows", RowsFromProto(model.rows())));
  if (std::cmp_not_equal(training.features(), model.schema().features_size())) {
    return BadInput("the model's rows do not match its schema");
  }
  KGP_RETURN_IF_ERROR(At("the model's measure", CheckFeatureCount(measure, training.features())));
  KGP_RETURN_IF_ERROR(At("the model's rows", CheckOrigins(model.origins(), training.count())));
  if (PredictsClasses(measure) != HasClasses(model.schema().target()))
    return BadInput("the model's measure does not match its target");
  const bool is_own = fit.measure() == model.summary().fit().measure();
  KGP_ASSIGN_OR_RETURN(StoredFit stored, LoadFit(model, !is_own, measure, training));

  const bool has_codes = std::ranges::any_of(
      model.schema().features(), [](const v1::Column& feature) { return CodeCount(feature) > 0; });
  Predictor predictor;
  predictor.program_ = measure;
  predictor.target_ = model.schema().target();
  predictor.summary_ = fit;
  if (model.schema().weight_is_exposure()) predictor.mean_exposure_ = model.schema().mean_weight();
  predictor.is_in_time_ = !model.spec().table().time().empty() && !training.groups().empty();
  predictor.solver_ = model.spec().svm();
  predictor.ranges_ = FeatureRanges(training);
  predictor.ranks_ = std::make_shared<const Ranks>(
      IsPredictor(measure) || has_codes ? Ranks(training, model.schema()) : Ranks());
  predictor.fit_ = std::make_shared<const PartitionedFit>(
      std::move(measure), std::make_shared<const Rows>(predictor.Prepared(std::move(training))),
      std::move(stored.partitioning), std::move(stored.solutions));
  return predictor;
}

absl::StatusOr<Predictor> Predictor::Without(const std::vector<uint32_t>& rows) const {
  std::vector<bool> is_left_out(training().count());
  for (const uint32_t row : rows) is_left_out[row] = true;
  v1::FitOptions options;
  options.set_classes(target_.classes_size());
  *options.mutable_solver() = solver_;
  options.set_precision(v1::FitOptions::PRECISION_TRIAL);

  Partitioning rest = partitioning();
  // Nyström's approximation keeps only its landmarks, but was fitted to all the rows.
  if (rest.cuts.empty()) rest.partitions = {IndicesIn({0, training().count()})};
  Solutions solutions;
  for (std::vector<uint32_t>& partition : rest.partitions) {
    std::erase_if(partition, [&](uint32_t row) { return is_left_out[row]; });
    if (partition.empty()) return BadInput("no training row is left");
    const Rows own = Gather(training(), partition);
    std::vector<v1::Solution>& found = solutions.emplace_back();
    for (const Member& member : MembersOf(program_)) {
      *options.mutable_calibrations() = solution(found.size()).classifier().calibrations();
      KGP_ASSIGN_OR_RETURN(found.emplace_back(),
                           EstimatorOf(member.program).Fit(member.program, own, options));
    }
  }
  Predictor predictor = *this;
  predictor.fit_ = std::make_shared<const PartitionedFit>(program_, fit_->training(),
                                                          std::move(rest), std::move(solutions));
  return predictor;
}

std::vector<double> Predictor::TrainingExposures() const {
  std::vector<double> exposures(mean_exposure_ > 0 ? training().count() : 0);
  for (size_t row = 0; row < exposures.size(); ++row)
    exposures[row] = mean_exposure_ * training().weight(row);
  return exposures;
}

Predictions Predictor::PredictOnThreads(const Rows& rows, size_t threads) const {
  Predictions all;
  for (const Predictions& part : AnswerInParts(rows, training().count(), threads,
                                               [this](const Rows& some) { return Predict(some); }))
    all.Append(part);
  return all;
}

Predictions Predictor::Predict(const Rows& rows) const {
  std::vector<double> means = fit_->Predict(Prepared(rows), {}).means;
  Predictions predictions{.values = std::vector<double>(rows.count(), NAN),
                          .far_rows = ranges_.FarRows(rows)};
  if (HasClasses(target_)) {
    predictions.probabilities = std::move(means);
    predictions.Decide(Decision(target_));
  } else {
    std::ranges::transform(means, predictions.values.begin(), [this](double value) {
      return RestoredWithin(target_, PredictionFor(target_, summary_, value));
    });
  }
  for (size_t row = 0; row < rows.count(); ++row) {
    if (std::isfinite(predictions.values[row])) continue;
    predictions.values[row] = NAN;
    predictions.unanswered_rows.push_back(row);
  }
  return predictions;
}

}  // namespace kgp
