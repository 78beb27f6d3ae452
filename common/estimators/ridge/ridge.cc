// Kernel ridge regression: a kernel, a Gaussian likelihood and an exact solver.
#include <cmath>

#include "common/estimators/registry.h"
#include "common/estimators/ridge/marginal_likelihood.h"
#include "common/estimators/ridge/posterior_variance.h"
#include "common/estimators/ridge/smoother_weights.h"
#include "common/estimators/ridge/solver.h"
#include "common/expr/hyperparameters.h"
#include "common/expr/trees.h"
#include "common/kernel/expansion.h"
#include "common/kernel/seeds.h"

namespace kgp {
namespace {

class RidgeFit : public SingleFit {
 public:
  RidgeFit(const Program& program, std::shared_ptr<const Rows> references,
           const v1::Solution& solution)
      : SingleFit(program, std::move(references)),
        expansion_(this->program(), this->references(), CoefficientsOf(solution)) {}

  absl::Status Attribute(const Rows& queries, std::span<const Contest> /*contests*/,
                         const AttributionSink& sink) const override {
    return AttributeBySmoother(program(), queries, references(), expansion_.At(queries), sink);
  }

 private:
  std::vector<double> Means(const Rows& queries, Succession succession) const override {
    return expansion_.At(queries, succession);
  }

  std::vector<double> Variances(const Rows& queries, const Wanted& wanted) const override {
    return PosteriorVariances(program(), queries, references(), wanted);
  }

  KernelExpansion expansion_;
};

constexpr Likelihood kGaussianLikelihood{MarginalLikelihood, MarginalCurvatures};

class Ridge : public Estimator {
 public:
  Ridge()
      : Estimator({.name = "ridge",
                   .rule = PredictionRule::kKernelExpansion,
                   .likelihood = &kGaussianLikelihood,
                   .origin = "kernel ridge regression, with a noise of",
                   .direct_rows = kDirectRidgeRows,
                   .why_unvalidated = kNoAccurateInverse}) {}

  std::vector<Program> Seeds(const Setting& setting, Random& random) const override {
    std::vector<Program> seeds = SeedKernels(setting, random);
    for (Program& seed : seeds) seed = trees::Call(Op::kRidge, 0.05F, seed);
    return seeds;
  }

  size_t PartCount(size_t /*classes*/) const override { return 1; }

  absl::StatusOr<v1::Solution> FitPart(const Program& program, const Rows& rows,
                                       const v1::FitOptions& /*options*/,
                                       size_t /*part*/) const override {
    KGP_ASSIGN_OR_RETURN(const RidgeSolution solved, SolveRidge(program, rows, rows.count()));
    v1::Solution solution;
    solution.mutable_coefficients()->Add(solved.coefficients.begin(), solved.coefficients.end());
    return solution;
  }

  std::unique_ptr<LinearFit> AsLinear(const Program& program, const Rows& rows, size_t /*classes*/,
                                      size_t /*part*/) const override {
    return std::make_unique<LinearFit>(RidgeSystemOf(program, rows));
  }

  size_t CoefficientCount(size_t rows) const override { return rows; }

  std::unique_ptr<Fitted> Load(const Program& program, std::shared_ptr<const Rows> references,
                               const v1::Solution& solution) const override {
    return std::make_unique<RidgeFit>(program, std::move(references), solution);
  }

  absl::StatusOr<v1::ValidateResult> CrossValidate(const Program& program, const Rows& rows,
                                                   std::span<const Fold> folds,
                                                   const v1::FitOptions& options) const override {
    if (!folds.front().is_row_by_row)
      return Estimator::CrossValidate(program, rows, folds, options);
    KGP_ASSIGN_OR_RETURN(const RidgeSolution solved,
                         SolveRidge(program, rows, folds.front().rows.begin));
    v1::ValidateResult result;
    result.mutable_predictions()->Add(solved.left_out.begin(), solved.left_out.end());
    return result;
  }

  size_t FitBytes(size_t rows, const v1::FitOptions& /*options*/) const override {
    return SquareMatrixBytes(rows);
  }

  double FitWork(size_t rows) const override { return std::pow(static_cast<double>(rows), 3); }
};

}  // namespace

const Estimator& RidgeEstimator() {
  static const Ridge estimator;
  return estimator;
}

}  // namespace kgp
