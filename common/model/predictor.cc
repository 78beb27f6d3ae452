#include "common/model/predictor.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/data/classes.h"
#include "common/data/schema.h"
#include "common/data/target_range.h"
#include "common/estimators/registry.h"
#include "common/expr/ensemble.h"
#include "common/expr/parse.h"
#include "common/model/parallel.h"
#include "common/model/stored_fit.h"
#include "common/model/used_features.h"
#include "common/selection/retransformation.h"

namespace kgp {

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
  KGP_RETURN_IF_ERROR(
      At("the model's measure", CheckFeatureCount(measure, model.schema().features_size())));
  KGP_ASSIGN_OR_RETURN(References references, ReferencesOf(model, measure));
  if (PredictsClasses(measure) != HasClasses(model.schema().target()))
    return BadInput("the model's measure does not match its target");
  const bool is_own = fit.measure() == model.summary().fit().measure();
  if (model.has_compact() && !is_own) return BadInput("a compact model has no baseline");
  KGP_ASSIGN_OR_RETURN(StoredFit stored, LoadFit(model, !is_own, measure, references.rows));

  Predictor predictor;
  predictor.program_ = measure;
  predictor.target_ = model.schema().target();
  predictor.summary_ = fit;
  if (model.schema().weight_is_exposure()) predictor.mean_exposure_ = model.schema().mean_weight();
  predictor.is_in_time_ = !model.spec().table().time().empty() && !references.rows.groups().empty();
  predictor.is_compact_ = model.has_compact();
  predictor.solver_ = model.spec().svm();
  predictor.used_features_ = UsedFeatures(measure, references.rows, stored.partitioning);
  predictor.ranges_ = std::move(references.ranges);
  predictor.ranks_ = std::make_shared<const Ranks>(std::move(references.ranks));
  predictor.typical_ = std::make_shared<const Rows>(std::move(references.typical));
  predictor.fit_ = std::make_shared<const PartitionedFit>(
      std::move(measure), std::make_shared<const Rows>(std::move(references.rows)),
      std::move(stored.partitioning), std::move(stored.solutions));
  return predictor;
}

absl::StatusOr<Predictor> Predictor::Without(const std::vector<uint32_t>& rows) const {
  std::vector<bool> is_left_out(training().count());
  for (const uint32_t row : rows) is_left_out[row] = true;
  Partitioning rest = partitioning();
  // Nyström's approximation keeps only its landmarks, but was fitted to all the rows.
  if (rest.cuts.empty()) rest.partitions = {IndicesIn({0, training().count()})};
  for (std::vector<uint32_t>& partition : rest.partitions)
    std::erase_if(partition, [&](uint32_t row) { return is_left_out[row]; });
  return FittedTo(std::move(rest));
}

absl::StatusOr<Predictor> Predictor::FittedTo(Partitioning rows) const {
  if (is_compact_) return BadInput("a compact model has no training rows");
  v1::FitOptions options;
  options.set_classes(target_.classes_size());
  *options.mutable_solver() = solver_;
  options.set_precision(v1::FitOptions::PRECISION_TRIAL);
  Solutions solutions;
  for (const std::vector<uint32_t>& partition : rows.partitions) {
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
                                                          std::move(rows), std::move(solutions));
  return predictor;
}

Rows Predictor::WithoutUnused(Rows rows) const {
  for (size_t feature = 0; feature < rows.features(); ++feature) {
    if (!used_features_[feature]) std::ranges::fill(rows.column(feature), 0.0F);
  }
  return rows;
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

Predictions Predictor::Predict(const Rows& rows, Succession succession) const {
  std::vector<double> means = fit_->Predict(Prepared(rows), {.succession = succession}).means;
  Predictions predictions{.values = std::vector<double>(rows.count(), NAN),
                          .far_rows = ranges_.FarRows(rows, used_features_)};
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
