#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace kgp {

// Rows with a true class and predicted probabilities.
struct ClassOutcomes {
  size_t classes = 0;
  // Row after row, one for each class.
  std::span<const double> probabilities;
  // One of `classes` or more stands for a class that the model does not have.
  std::span<const double> actual;
  // Empty if the rows count alike.
  std::span<const double> weights;

  std::span<const double> Of(size_t row) const {
    return probabilities.subspan(row * classes, classes);
  }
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

}  // namespace kgp
