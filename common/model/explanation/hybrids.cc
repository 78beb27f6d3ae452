#include "common/model/explanation/hybrids.h"

#include <utility>

namespace kgp {

void Hybrids::Take(const SourceColumn& column, std::span<const float> donor) {
  for (const int feature : column.features) row_[feature] = donor[feature];
}

void Hybrids::Add() {
  constexpr size_t kMostWaiting = size_t{1} << 20;
  waiting_.insert(waiting_.end(), row_.begin(), row_.end());
  if (waiting_.size() >= kMostWaiting) ScoreWaiting();
}

void Hybrids::ScoreWaiting() {
  if (waiting_.empty()) return;
  Rows rows(waiting_.size() / row_.size(), row_.size());
  for (size_t feature = 0; feature < rows.features(); ++feature) {
    for (size_t row = 0; row < rows.count(); ++row)
      rows.column(feature)[row] = waiting_[(row * rows.features()) + feature];
  }
  const std::vector<double> scores = ScoresOf(predictor_, rows, Succession::kInSteps);
  scores_.insert(scores_.end(), scores.begin(), scores.end());
  waiting_.clear();
}

std::vector<double> Hybrids::Scores() && {
  ScoreWaiting();
  return std::move(scores_);
}

}  // namespace kgp
