#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "common/base/status.h"
#include "common/data/ranks.h"
#include "common/estimators/partitioned_fit.h"
#include "common/expr/program.h"
#include "common/model/references.h"
#include "common/selection/decision.h"
#include "kgp/v1/model.pb.h"

namespace kgp {

struct Predictions {
  // Means, in the target's units and per unit of any exposure. For classes, the predicted one's
  // number.
  std::vector<double> values;
  // Rows for which the program had no finite answer. Their values and probabilities are NaN.
  std::vector<size_t> unanswered_rows;
  // Rows with a feature outside the training range by more than that range's length.
  std::vector<size_t> far_rows;
  // For classes: row after row, each one's.
  std::vector<double> probabilities;

  // Takes in those of the rows that follow.
  void Append(const Predictions& later);
  // Takes one for each row, or none.
  void ApplyExposures(std::span<const double> exposures);
  // For classes.
  void Decide(const Decision& decision);
};

// Predicts from a saved model alone. Thread-safe.
class Predictor {
 public:
  // `fit` is the model's own or its baseline. Checks all that it uses of the model.
  static absl::StatusOr<Predictor> Create(const v1::Model& model, const v1::Fit& fit);

  // The rows are standardised by the model's schema. Their targets are not read.
  Predictions Predict(const Rows& rows, Succession succession = Succession::kUnrelated) const;
  // The same, bit for bit, on up to this many threads. Zero means one for each core.
  Predictions PredictOnThreads(const Rows& rows, size_t threads) const;

  // The same formula, fitted without these training rows. Fails if they are all that a partition
  // has.
  absl::StatusOr<Predictor> Without(const std::vector<uint32_t>& rows) const;
  // The same, fitted to these.
  absl::StatusOr<Predictor> FittedTo(Partitioning rows) const;

  const Program& program() const { return program_; }
  bool is_compact() const { return is_compact_; }
  // For a compact model, its prototypes.
  const Rows& training() const { return *fit_->training(); }
  // As in References.
  const Rows& typical() const { return *typical_; }
  const std::vector<bool>& used_features() const { return used_features_; }
  // With 0 for each other feature, so that nothing depends on whether a table has it.
  Rows WithoutUnused(Rows rows) const;
  const v1::Column& target() const { return target_; }
  const v1::Fit& summary() const { return summary_; }
  // Empty if the model has no exposure.
  std::vector<double> TrainingExposures() const;
  // Whether the training rows' groups are times.
  bool is_in_time() const { return is_in_time_; }
  const FeatureRanges& ranges() const { return ranges_; }
  const Ranks& ranks() const { return *ranks_; }
  // Which training rows answer which queries. Only a predictor of numbers may have several
  // partitions.
  const Partitioning& partitioning() const { return fit_->partitioning(); }
  const v1::Solution& solution(size_t member, size_t partition = 0) const {
    return fit_->solutions()[partition][member];
  }

  // The fitted model, which works on the standardised scale, and rows as it takes them.
  const Fitted& fitted() const { return *fit_; }
  Rows Prepared(Rows rows) const {
    return PreparedFor(program_, *ranks_, WithoutUnused(std::move(rows)));
  }

 private:
  Predictor() = default;

  Program program_;
  v1::Column target_;
  v1::Fit summary_;
  // Zero if there is no exposure.
  double mean_exposure_ = 0;
  bool is_in_time_ = false;
  bool is_compact_ = false;
  v1::RunSpec::Svm solver_;
  std::vector<bool> used_features_;
  FeatureRanges ranges_;
  std::shared_ptr<const Rows> typical_;
  std::shared_ptr<const Ranks> ranks_;
  std::shared_ptr<const PartitionedFit> fit_;
};

}  // namespace kgp
