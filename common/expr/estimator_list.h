// The registry of estimators that a program can name. For each row, a folder of common/estimators
// defines `const Estimator& NAMEEstimator()`.
#pragma once

// X(NAME, its code in `Op`, its name in programs, its arguments, whether it classifies). Codes are
// stored, so a new estimator takes the next that is free.
// clang-format off
#define KGP_ESTIMATORS(X) \
  X(Ridge,       41, "ridge",        kPredictorOfKernel,             false) \
  X(Average,     42, "average",      kPredictorOfNearness,           false) \
  X(LocalLinear, 43, "local-linear", kPredictorOfPenaltyAndNearness, false) \
  X(Svm,         62, "svm",          kPredictorOfKernel,             true)  \
  X(BalancedSvm, 64, "svm-balanced", kPredictorOfKernel,             true)  \
  X(WarpedRidge, 71, "warped-ridge", kPredictorOfWarpAndKernel,      false) \
  X(GpClassifier, 72, "gp-classifier", kPredictorOfKernel,           true)  \
  X(RobustRidge, 73, "robust-ridge", kPredictorOfWarpAndKernel,      false) \
  X(TweedieRidge, 74, "tweedie-ridge", kPredictorOfWarpAndKernel,    false)
// clang-format on
