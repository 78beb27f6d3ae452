#pragma once

#include <span>
#include <vector>

#include "common/model/explanation/scores.h"

namespace kgp {

// Scores a series of rows, each of which is the one before with a few columns changed. It refers to
// the predictor for as long as it lives.
class Hybrids {
 public:
  explicit Hybrids(const Predictor& predictor) : predictor_(predictor) {}

  // These change the row in hand.
  void StartFrom(std::vector<float> row) { row_ = std::move(row); }
  void Take(const SourceColumn& column, std::span<const float> donor);

  // Adds the row in hand to the series.
  void Add();

  // As ScoresOf gives them.
  std::vector<double> Scores() &&;

 private:
  void ScoreWaiting();

  const Predictor& predictor_;
  std::vector<float> row_;
  // Row after row.
  std::vector<float> waiting_;
  std::vector<double> scores_;
};

}  // namespace kgp
