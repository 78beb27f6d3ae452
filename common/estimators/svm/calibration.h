#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "common/base/status.h"
#include "common/data/rows.h"
#include "common/estimators/estimator.h"
#include "kgp/v1/classifier.pb.h"

// From the binary SVMs' scores to the classes' probabilities.
//
// Platt's sigmoid moves the point of even odds off the binary SVM's boundary, so that the predicted
// class need not be the likeliest. Here each side of the boundary has its own curve through it.

namespace kgp {

inline constexpr double kMostLogOdds = 36;
// It keeps a score's sign where a high power would round the odds to even.
inline constexpr double kLeastOddsSlope = 1e-6;

// What a calibration should be, with no evidence.
struct CalibrationPrior {
  // A score of 1 has e to this as its log odds. For an SVM, that is on the margin.
  double log_slope = 1;
  // The standard deviations: of all sides' common log slope, of one side's from it, and of a log
  // power.
  double common_deviation = 1.5;
  double side_deviation = 0.5;
  double power_deviation = 0.5;
};

// One for each pair of classes. `scores` has, row after row, each pair's score from a binary SVM
// that never saw the row. A balanced binary SVM's curves are fitted as if its classes were equally
// common, and their true odds become the prior.
Calibrations Calibrate(std::span<const double> scores, const Rows& rows, size_t classes,
                       bool is_balanced = false, const CalibrationPrior& prior = {});

// Of several folds' calibrations. Slopes and powers have geometric means.
Calibrations MeanCalibrations(std::span<const Calibrations> all);

// The score at which the odds are even.
double BorderOf(const v1::Calibration& calibration);

// Appends one row's probability of each class. They are above zero, and sum to 1.
void AppendProbabilities(std::span<const double> scores, const Calibrations& calibrations,
                         size_t classes, std::vector<double>& probabilities);

absl::Status CheckPairCalibrations(const Calibrations& calibrations, size_t classes);

}  // namespace kgp
