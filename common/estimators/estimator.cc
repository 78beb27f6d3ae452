#include "common/estimators/estimator.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kgp {

std::vector<Program> Estimator::Seeds(const Setting& /*setting*/, Random& /*random*/) const {
  return {};
}

absl::StatusOr<Program> Estimator::Around(const Program& nearness) const {
  return BadInput("{} takes only a kernel, and this is a {}{}", traits_.name,
                  TypeOf(nearness) == Type::kNumber ? "measure" : "distance",
                  traits_.classifies ? "" : ". Use --predictor average or local-linear");
}

absl::Status Estimator::Check(const Program& /*program*/) const { return absl::OkStatus(); }

std::vector<Program> Estimator::AdaptedTo(std::vector<Program> programs, const Rows& /*rows*/,
                                          size_t /*classes*/) const {
  return programs;
}

size_t Estimator::PartCount(size_t /*classes*/) const { return 0; }

absl::StatusOr<v1::Solution> Estimator::FitPart(const Program& /*program*/, const Rows& /*rows*/,
                                                const v1::FitOptions& /*options*/,
                                                size_t /*part*/) const {
  return BadInput("{} has nothing to solve", traits_.name);
}

absl::StatusOr<v1::Solution> Estimator::Fit(const Program& program, const Rows& rows,
                                            const v1::FitOptions& options) const {
  v1::Solution whole;
  for (size_t part = 0; part < PartCount(options.classes()); ++part) {
    KGP_ASSIGN_OR_RETURN(const v1::Solution own, FitPart(program, rows, options, part));
    whole.MergeFrom(own);
  }
  return whole;
}

std::vector<uint32_t> Estimator::PartRows(const Rows& rows, size_t /*classes*/,
                                          size_t /*part*/) const {
  return IndicesIn({0, rows.count()});
}

std::unique_ptr<LinearFit> Estimator::AsLinear(const Program& /*program*/, const Rows& /*rows*/,
                                               size_t /*classes*/, size_t /*part*/) const {
  return nullptr;
}

v1::ValidateResult Estimator::FromScores(const Program& /*program*/, std::span<const double> scores,
                                         const Rows& /*rows*/,
                                         const v1::FitOptions& /*options*/) const {
  v1::ValidateResult result;
  result.mutable_predictions()->Add(scores.begin(), scores.end());
  return result;
}

size_t Estimator::CoefficientCount(size_t /*rows*/) const { return 0; }

absl::Status Estimator::CheckSolution(const v1::Solution& solution, size_t rows,
                                      size_t /*classes*/) const {
  if (std::cmp_not_equal(solution.coefficients_size(), CoefficientCount(rows)) ||
      solution.has_classifier())
    return BadInput("the coefficients do not match the rows");
  if (std::ranges::all_of(solution.coefficients(),
                          [](double value) { return std::isfinite(value); }))
    return absl::OkStatus();
  return BadInput("there is a coefficient that is not finite");
}

absl::StatusOr<v1::ValidateResult> Estimator::CrossValidate(const Program& program,
                                                            const Rows& rows,
                                                            std::span<const Fold> folds,
                                                            const v1::FitOptions& options) const {
  std::vector<Fold> all(folds.begin(), folds.end());
  if (folds.front().is_row_by_row) {
    all.clear();
    for (const Range& row : Blocks(folds.front().rows, 1)) all.push_back({row});
  }
  v1::ValidateResult result;
  for (const Fold& fold : all) {
    const auto references = std::make_shared<const Rows>(Gather(rows, fold.Allowed(rows.count())));
    std::vector<double> means(fold.rows.size(), NAN);
    if (references->count() > 0) {
      KGP_ASSIGN_OR_RETURN(const v1::Solution solution, Fit(program, *references, options));
      means = Load(program, references, solution)->Predict(Slice(rows, fold.rows), {}).means;
    }
    result.mutable_predictions()->Add(means.begin(), means.end());
  }
  return result;
}

absl::Status Estimator::CheckCalibrations(const Calibrations& calibrations,
                                          size_t /*classes*/) const {
  return calibrations.empty() ? absl::OkStatus() : BadInput("{} has no calibration", traits_.name);
}

size_t Estimator::FitBytes(size_t /*rows*/, const v1::FitOptions& /*options*/) const { return 0; }

size_t Estimator::CrossValidationBytes(size_t rows, size_t /*predicted*/,
                                       const v1::FitOptions& options) const {
  return FitBytes(rows, options);
}

double Estimator::FitWork(size_t /*rows*/) const { return 0; }

}  // namespace kgp
