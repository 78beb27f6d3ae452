#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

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

// Whether one model's losses, row by row, are lower than another's by more than chance.
bool ClearlyBeats(const std::vector<double>& losses, const std::vector<double>& rival_losses);

}  // namespace kgp
