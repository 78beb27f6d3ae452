// A Gaussian process classifier for each pair of classes.
#include <cmath>

#include "common/estimators/gp_classifier/probit_linear_fit.h"
#include "common/estimators/registry.h"
#include "common/estimators/svm/bernoulli_likelihood.h"
#include "common/estimators/svm/pairwise_classifier.h"
#include "common/expr/trees.h"
#include "common/kernel/seeds.h"

namespace kgp {
namespace {

// Its scores are log odds already, so they need little.
constexpr CalibrationPrior kOfLogOdds{
    .log_slope = 0, .common_deviation = 0.8, .side_deviation = 0.1, .power_deviation = 0.2};

class GpClassifier : public PairwiseClassifier {
 public:
  GpClassifier()
      : PairwiseClassifier(
            {.name = "gp-classifier",
             .rule = PredictionRule::kMargin,
             .likelihood = &kBernoulliLikelihood,
             .origin = "a Gaussian process classifier with C =",
             .classifies = true,
             .most_rows = 8000,
             .direct_rows = 2500,
             .why_unvalidated = "the kernel overflowed. Let kgp standardise the features"},
            kOfLogOdds) {}

  std::vector<Program> Seeds(const Setting& setting, Random& random) const override {
    std::vector<Program> seeds = SeedKernels(setting, random);
    for (Program& seed : seeds) seed = trees::Call(Op::kGpClassifier, 2.0F, seed);
    return seeds;
  }

  std::unique_ptr<LinearFit> AsLinear(const Program& program, const Rows& rows, size_t classes,
                                      size_t part) const override {
    return MakeProbitLinearFit(SettingOf(program), rows, PairAt(classes, part).first);
  }

  // The kernel's matrix, a pair's part of that, and its factor.
  size_t FitBytes(size_t rows, const v1::FitOptions& /*options*/) const override {
    return 3 * SquareMatrixBytes(rows);
  }
  // Each round is a factorisation and an inversion.
  double FitWork(size_t rows) const override { return 8 * std::pow(static_cast<double>(rows), 3); }

 private:
  absl::StatusOr<v1::Machine> FitPair(const Program& program, const Rows& rows, ClassPair pair,
                                      const v1::FitOptions& /*options*/) const override {
    return FitProcess(program, rows, pair);
  }

  absl::StatusOr<std::vector<double>> RowByRowScores(const Program& program, const Rows& rows,
                                                     Range fold,
                                                     const v1::FitOptions& options) const override {
    return LeftOutLogOdds(program, rows, options.classes(), fold.begin);
  }
};

}  // namespace

const Estimator& GpClassifierEstimator() {
  static const GpClassifier estimator;
  return estimator;
}

}  // namespace kgp
