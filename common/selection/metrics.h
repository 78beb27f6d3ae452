#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "common/data/rows.h"
#include "common/selection/decision.h"

namespace kgp {

// In the target's units. A ratio is absent where its variance is zero.
struct Scores {
  size_t rows = 0;
  double rmse = 0;
  double mae = 0;
  // The mean of prediction minus actual.
  double bias = 0;
  // Against the variance of the scored rows.
  std::optional<double> r2;
  // Mean squared error over the variance of the training rows.
  std::optional<double> nmse;
};

// The lists have the same length, and are not empty. With no weights, the rows count alike.
Scores Score(std::span<const double> predicted, std::span<const double> actual,
             double training_deviation, std::span<const double> weights = {});

// The log loss of a row whose own class got this probability. It is always finite.
double LogLoss(double probability);

// Rows with a true class and predicted probabilities.
struct ClassOutcomes {
  size_t classes = 0;
  // Row after row, one for each class.
  std::span<const double> probabilities;
  // One of `classes` or more stands for a class that the model does not have.
  std::span<const double> actual;
  // Empty if the rows count alike.
  std::span<const double> weights;
  Decision decision;

  std::span<const double> Of(size_t row) const {
    return probabilities.subspan(row * classes, classes);
  }
  size_t Predicted(size_t row) const { return decision.ClassFor(Of(row)); }
  double weight(size_t row) const { return weights.empty() ? 1 : weights[row]; }
};

struct ClassScores {
  size_t rows = 0;
  double accuracy = 0;
  // The mean, over the classes that have rows, of the share of their rows that is right.
  double balanced_accuracy = 0;
  // Over the rows whose class the model has. Absent if there are none.
  std::optional<double> log_loss;
  // The squared errors of a row's probabilities, summed: 0 at best, and 2 at worst.
  double brier = 0;
};

// The first of equals.
size_t Likeliest(std::span<const double> probabilities);

// There is at least one row, and its weight is above zero.
ClassScores ScoreClasses(const ClassOutcomes& outcomes);

// Each row's Brier score.
std::vector<double> BrierScores(const ClassOutcomes& outcomes);

// The same probabilities for each of `rows` rows.
std::vector<double> ForEveryRow(std::span<const double> probabilities, size_t rows);

// In the target's own units and over its deviation, and times the row's weight. It is capped, so
// that any sum of them is finite. With an empty column, it is on the standardised scale.
double SquaredError(const v1::Column& target, const Rows& rows, size_t row, double prediction);

// Of the weighted mean of the rows' losses, each of which has been multiplied by its weight. The
// rows of one group count as one observation. Zero if there is only one.
double StandardError(const std::vector<double>& losses, const Rows& rows);

// Whether one model's losses, row by row, are lower than another's by more than chance.
bool ClearlyBeats(const std::vector<double>& losses, const std::vector<double>& incumbent_losses);

}  // namespace kgp
