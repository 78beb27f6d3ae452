#include "common/learn/class_scores.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace kgp {

size_t Likeliest(std::span<const double> probabilities) {
  return std::ranges::max_element(probabilities) - probabilities.begin();
}

std::vector<double> BrierScores(const ClassOutcomes& outcomes) {
  std::vector<double> scores(outcomes.actual.size());
  for (size_t row = 0; row < scores.size(); ++row) {
    const auto actual = static_cast<size_t>(outcomes.actual[row]);
    if (actual >= outcomes.classes) scores[row] = 1;
    for (size_t each = 0; each < outcomes.classes; ++each)
      scores[row] += std::pow(outcomes.Of(row)[each] - (each == actual ? 1 : 0), 2);
  }
  return scores;
}

ClassScores ScoreClasses(const ClassOutcomes& outcomes) {
  // Keeps the loss finite.
  constexpr double kLeastProbability = 1e-15;
  struct Mean {
    double sum = 0;
    double weight = 0;

    void Add(double value, double own_weight) {
      sum += own_weight * value;
      weight += own_weight;
    }
    double value() const { return sum / weight; }
  };
  Mean accuracy;
  Mean log_loss;
  Mean brier;
  std::map<size_t, Mean> recalls;
  const std::vector<double> briers = BrierScores(outcomes);
  for (size_t row = 0; row < briers.size(); ++row) {
    const double weight = outcomes.weight(row);
    if (weight == 0) continue;
    const auto actual = static_cast<size_t>(outcomes.actual[row]);
    const double hit = Likeliest(outcomes.Of(row)) == actual ? 1 : 0;
    accuracy.Add(hit, weight);
    recalls[actual].Add(hit, weight);
    brier.Add(briers[row], weight);
    if (actual < outcomes.classes)
      log_loss.Add(-std::log(std::max(outcomes.Of(row)[actual], kLeastProbability)), weight);
  }
  Mean balanced;
  for (const auto& [actual, recall] : recalls) balanced.Add(recall.value(), 1);
  return {briers.size(), accuracy.value(), balanced.value(),
          log_loss.weight > 0 ? std::optional(log_loss.value()) : std::nullopt, brier.value()};
}

std::vector<double> ForEveryRow(std::span<const double> probabilities, size_t rows) {
  std::vector<double> all;
  for (size_t row = 0; row < rows; ++row)
    all.insert(all.end(), probabilities.begin(), probabilities.end());
  return all;
}

}  // namespace kgp
