#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "common/data/limits.h"
#include "common/data/sampling.h"
#include "common/estimators/fitted.h"
#include "common/estimators/likelihood.h"
#include "common/estimators/linear_fit.h"
#include "common/kernel/starting_values.h"
#include "kgp/v1/task.pb.h"

namespace kgp {

using Calibrations = google::protobuf::RepeatedPtrField<v1::Calibration>;

// The shape of a fitted model's formula. Equations and exports go by this, and not by the
// estimator.
enum class PredictionRule : uint8_t {
  // None of those below, each of which must be just what `Predict` does. It cannot be exported.
  kOther,
  // The sum of a coefficient times the kernel, over the reference rows.
  kKernelExpansion,
  // That sum for a warped target, taken back to a mean.
  kWarpedExpansion,
  // Such a sum and a bias for each pair of classes, and a calibration.
  kMargin,
  // A weighted mean of the targets, and a weighted least-squares plane.
  kLocalAverage,
  kLocalLinear,
  // A formula of the query alone.
  kFormula,
};

struct EstimatorTraits {
  // As --predictor has it.
  std::string_view name;
  PredictionRule rule = PredictionRule::kOther;
  // Null if it cannot be tuned.
  const Likelihood* likelihood = nullptr;
  // Completes "The c come from", up to the value of its setting.
  std::string_view origin;
  // Its probabilities come from calibrations, which cross-validation fits.
  bool classifies = false;
  // In one task's fit.
  size_t most_rows = kMaxExactRows;
  // Unless it is zero, it has `AsLinear`, which is the cheaper past this many rows.
  size_t direct_rows = 0;
  // For when cross-validation gives no predictions.
  std::string_view why_unvalidated = "some row had no finite prediction, so no error can be given";
};

// A way to predict from a program and reference rows. A program's root says which
// (estimator_list.h).
//
// Every program that it takes is one of its own, and no ensemble. It has no state. Only `Load` must
// be written, for one that has nothing to solve. A search also needs its seeds and its likelihood.
class Estimator {
 public:
  explicit Estimator(const EstimatorTraits& traits) : traits_(traits) {}
  Estimator(const Estimator&) = delete;
  Estimator& operator=(const Estimator&) = delete;
  virtual ~Estimator() = default;

  const EstimatorTraits& traits() const { return traits_; }

  // The hyperparameter that it has besides its kernel's, if it has one: a noise, a C or a penalty.
  static double SettingOf(const Program& program) { return program[1].value; }

  // Programs.

  // Where a search starts.
  virtual std::vector<Program> Seeds(const Setting& setting, Random& random) const;
  // Makes a whole program of a measure or a distance that a user wrote.
  virtual absl::StatusOr<Program> Around(const Program& nearness) const;
  virtual absl::Status Check(const Program& program) const;
  // The form of each that suits these rows' targets.
  virtual std::vector<Program> AdaptedTo(std::vector<Program> programs, const Rows& rows,
                                         size_t classes) const;
  // Fitting. Rows have ranks if the program is a predictor.

  // A fit's independent parts, which may be separate tasks. Their solutions merge, in order.
  virtual size_t PartCount(size_t classes) const;
  virtual absl::StatusOr<v1::Solution> FitPart(const Program& program, const Rows& rows,
                                               const v1::FitOptions& options, size_t part) const;
  absl::StatusOr<v1::Solution> Fit(const Program& program, const Rows& rows,
                                   const v1::FitOptions& options) const;

  // For a solver that works across tasks: the places of the rows that a part is about, and that
  // part on those rows alone. Neither reads their features.
  virtual std::vector<uint32_t> PartRows(const Rows& rows, size_t classes, size_t part) const;
  virtual std::unique_ptr<LinearFit> AsLinear(const Program& program, const Rows& rows,
                                              size_t classes, size_t part) const;
  // The predictions for these validation rows, from each one's score in each part.
  virtual v1::ValidateResult FromScores(const Program& program, std::span<const double> scores,
                                        const Rows& rows, const v1::FitOptions& options) const;

  virtual size_t CoefficientCount(size_t rows) const;
  // For one from a worker or a file.
  virtual absl::Status CheckSolution(const v1::Solution& solution, size_t rows,
                                     size_t classes) const;
  virtual std::unique_ptr<Fitted> Load(const Program& program,
                                       std::shared_ptr<const Rows> references,
                                       const v1::Solution& solution) const = 0;

  // Predicts each fold's rows from the rows that it allows. It may give no predictions at all, if a
  // solver gave up.
  virtual absl::StatusOr<v1::ValidateResult> CrossValidate(const Program& program, const Rows& rows,
                                                           std::span<const Fold> folds,
                                                           const v1::FitOptions& options) const;
  virtual absl::Status CheckCalibrations(const Calibrations& calibrations, size_t classes) const;

  // Costs: the memory in matrices, and about how many multiplications a fit takes.
  virtual size_t FitBytes(size_t rows, const v1::FitOptions& options) const;
  virtual size_t CrossValidationBytes(size_t rows, size_t predicted,
                                      const v1::FitOptions& options) const;
  virtual double FitWork(size_t rows) const;
  // The same on most tables, for a solver that hard ones slow down.
  virtual double UsualFitWork(size_t rows) const { return FitWork(rows); }

 private:
  EstimatorTraits traits_;
};

inline bool HasKernel(PredictionRule rule) {
  return rule == PredictionRule::kKernelExpansion || rule == PredictionRule::kWarpedExpansion ||
         rule == PredictionRule::kMargin;
}

inline std::span<const double> CoefficientsOf(const v1::Solution& solution) {
  return {solution.coefficients().data(), static_cast<size_t>(solution.coefficients_size())};
}

constexpr size_t SquareMatrixBytes(size_t rows) { return rows * rows * sizeof(double); }

}  // namespace kgp
