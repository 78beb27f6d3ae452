#pragma once

#include "common/estimators/estimator.h"
#include "common/estimators/svm/calibration.h"
#include "common/estimators/svm/one_vs_one.h"

namespace kgp {

// An estimator of the form (NAME C KERNEL) that fits a score for each pair of classes, and
// calibrates it on out-of-fold scores.
class PairwiseClassifier : public Estimator {
 public:
  PairwiseClassifier(const EstimatorTraits& traits, const CalibrationPrior& prior)
      : Estimator(traits), prior_(prior) {}

  absl::Status Check(const Program& program) const final;
  size_t PartCount(size_t classes) const final { return classes * (classes - 1) / 2; }
  absl::StatusOr<v1::Solution> FitPart(const Program& program, const Rows& rows,
                                       const v1::FitOptions& options, size_t part) const final;
  std::vector<uint32_t> PartRows(const Rows& rows, size_t classes, size_t part) const final;
  v1::ValidateResult FromScores(const Program& program, std::span<const double> scores,
                                const Rows& rows, const v1::FitOptions& options) const final;
  absl::Status CheckSolution(const v1::Solution& solution, size_t rows, size_t classes) const final;
  std::unique_ptr<Fitted> Load(const Program& program, std::shared_ptr<const Rows> references,
                               const v1::Solution& solution) const final;
  absl::StatusOr<v1::ValidateResult> CrossValidate(const Program& program, const Rows& rows,
                                                   std::span<const Fold> folds,
                                                   const v1::FitOptions& options) const final;
  absl::Status CheckCalibrations(const Calibrations& calibrations, size_t classes) const final;
  size_t CrossValidationBytes(size_t rows, size_t predicted,
                              const v1::FitOptions& options) const final;

 protected:
  virtual absl::StatusOr<v1::Machine> FitPair(const Program& program, const Rows& rows,
                                              ClassPair pair,
                                              const v1::FitOptions& options) const = 0;

  // Row after row, each pair's score. Empty if a solver gave up. By default, a third of the fold is
  // left out at a time.
  virtual absl::StatusOr<std::vector<double>> RowByRowScores(const Program& program,
                                                             const Rows& rows, Range fold,
                                                             const v1::FitOptions& options) const;

 private:
  absl::StatusOr<std::vector<double>> OutOfFoldScores(const Program& program, const Rows& rows,
                                                      std::span<const Fold> folds,
                                                      const v1::FitOptions& options) const;

  CalibrationPrior prior_;
};

}  // namespace kgp
