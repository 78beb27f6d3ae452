#include "common/estimators/relatives.h"

#include <algorithm>
#include <iterator>

#include "common/estimators/registry.h"

namespace kgp {

bool AreRelatives(const Estimator& first, const Estimator& second) {
  return &first == &second || first.traits().name == second.traits().name ||
         (HasKernel(first.traits().rule) && HasKernel(second.traits().rule) &&
          first.traits().classifies == second.traits().classifies);
}

std::vector<Program> SeedsWithRelatives(const Estimator& estimator, const Setting& setting,
                                        Random& random) {
  if (estimator.traits().classifies) return GpClassifierEstimator().Seeds(setting, random);
  if (!HasKernel(estimator.traits().rule)) return estimator.Seeds(setting, random);
  std::vector<Program> seeds = RidgeEstimator().Seeds(setting, random);
  if (setting.has_counts_or_claims)
    std::ranges::move(TweedieRidgeEstimator().Seeds(setting, random), std::back_inserter(seeds));
  if (setting.has_rare_events) return seeds;
  if (setting.has_skewed_target)
    std::ranges::move(WarpedRidgeEstimator().Seeds(setting, random), std::back_inserter(seeds));
  // Among more rows, wild ones average out, and a robust fit is dear.
  constexpr size_t kFewRows = 3000;
  if (setting.rows <= kFewRows)
    std::ranges::move(RobustRidgeEstimator().Seeds(setting, random), std::back_inserter(seeds));
  return seeds;
}

std::vector<Program> WithRelatives(const Program& tuned, size_t rows, size_t classes,
                                   size_t exact_rows) {
  // Past the first, an SVM keeps one worker busy for long. Past the second, a process for each pair
  // of classes costs far more than an SVM does.
  constexpr size_t kFewRows = 8000;
  constexpr size_t kFewClasses = 10;
  if (!PredictsClasses(tuned)) return {tuned};
  Program process = tuned;
  Program svm = tuned;
  process.front().op = Op::kGpClassifier;
  svm.front().op = Op::kSvm;
  if (rows > exact_rows) return {process};
  if (rows <= kFewRows) return {process, svm};
  return {classes <= kFewClasses ? process : svm};
}

}  // namespace kgp
