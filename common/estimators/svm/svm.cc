// The support vector machine: a kernel, SMO as its solver, and a smooth likelihood to tune by.
#include <algorithm>
#include <cmath>

#include "common/base/bounds.h"
#include "common/data/classes.h"
#include "common/estimators/registry.h"
#include "common/estimators/svm/bernoulli_likelihood.h"
#include "common/estimators/svm/one_vs_one.h"
#include "common/estimators/svm/pairwise_classifier.h"
#include "common/expr/trees.h"
#include "common/kernel/seeds.h"

namespace kgp {
namespace {

absl::StatusOr<SmoOptions> SolverFor(const Rows& rows, const v1::FitOptions& options) {
  constexpr double kRoughTolerance = 1e-3;
  constexpr size_t kTrialStepsPerRow = 200;
  SmoOptions solver{options.solver().tolerance(), options.solver().cache_mib(), kMaxSolverSteps};
  KGP_RETURN_IF_ERROR(CheckWithin("tolerance", solver.tolerance, kLeastTolerance, 1));
  KGP_RETURN_IF_ERROR(CheckWithin("cache_mib", solver.cache_mib, 1, kMaxCacheMib));
  if (options.precision() != v1::FitOptions::PRECISION_FINAL)
    solver.tolerance = std::max(solver.tolerance, kRoughTolerance);
  if (options.precision() == v1::FitOptions::PRECISION_TRIAL)
    solver.most_steps =
        static_cast<uint32_t>(std::min<size_t>(kTrialStepsPerRow * rows.count(), kMaxSolverSteps));
  return solver;
}

class Svm : public PairwiseClassifier {
 public:
  Svm()
      : PairwiseClassifier(
            {.name = "svm",
             .rule = PredictionRule::kMargin,
             .likelihood = &kBernoulliLikelihood,
             .origin = "a support vector machine with C =",
             .classifies = true,
             .most_rows = kMaxSvmRows,
             .why_unvalidated = "the solver overflowed or was short of its tolerance after its "
                                "last step. Lower C, or let kgp standardise the features"},
            {}) {}

  std::vector<Program> Seeds(const Setting& setting, Random& random) const override {
    std::vector<Program> seeds = SeedKernels(setting, random);
    for (Program& seed : seeds) seed = trees::Call(Op::kSvm, 5.0F, seed);
    return seeds;
  }

  // Where a class is nowhere the likelier, a plain SVM scores all rows alike, and so says nothing
  // of
  // their odds. A balanced one still ranks them.
  std::vector<Program> AdaptedTo(std::vector<Program> programs, const Rows& rows,
                                 size_t classes) const override {
    constexpr double kMostEvenRatio = 2;
    std::vector<double> priors = ClassPriors(rows, classes);
    std::erase(priors, 0);
    const bool is_uneven = std::ranges::max(priors) > kMostEvenRatio * std::ranges::min(priors);
    for (Program& svm : programs) svm.front().op = is_uneven ? Op::kBalancedSvm : Op::kSvm;
    return programs;
  }

  size_t FitBytes(size_t rows, const v1::FitOptions& options) const override {
    return std::min(size_t{options.solver().cache_mib()} << 20, rows * rows * sizeof(float));
  }

  // On 5,000 rows it takes about as long as ridge on 10,000.
  double FitWork(size_t rows) const override {
    return 4e4 * std::pow(static_cast<double>(rows), 2);
  }

  double UsualFitWork(size_t rows) const override { return FitWork(rows) / 80; }

 private:
  absl::StatusOr<v1::Machine> FitPair(const Program& program, const Rows& rows, ClassPair pair,
                                      const v1::FitOptions& options) const override {
    KGP_ASSIGN_OR_RETURN(const SmoOptions solver, SolverFor(rows, options));
    return FitBinarySvm(program, rows, pair, solver);
  }
};

}  // namespace

const Estimator& SvmEstimator() {
  static const Svm estimator;
  return estimator;
}

const Estimator& BalancedSvmEstimator() { return SvmEstimator(); }

}  // namespace kgp
