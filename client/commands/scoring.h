// A model and its baseline, on rows that have targets.
#pragma once

#include <cstddef>
#include <vector>

#include "client/commands/open_model.h"

namespace kgp {

struct ScoredFile {
  // Those that the model and its baseline both have a prediction for. Of their parts, only the
  // rows, targets, weights, exposures and lines.
  Examples examples;
  // The model's, for each of those.
  std::vector<double> predictions;
  // For classes.
  std::vector<double> probabilities;
  // For numbers, if the comparison has their scores.
  std::vector<JudgedRow> judged;
  Comparison comparison;
};

struct ScoringOptions {
  size_t threads = 0;
  // Of the intervals. If it is given, the model must be able to vouch for it.
  std::optional<double> level;
  std::vector<std::string> thresholds;
};

// With an exposure, the NMSE is of the targets per unit of it, as the reported one is. The other
// scores are of the targets themselves.
Scores ScoreNumbers(std::span<const double> predictions, const Examples& examples,
                    const v1::Column& target);

// `own` is the model's predictor. Fails if no row has a prediction.
absl::StatusOr<ScoredFile> Compare(const v1::Model& model, const Predictor& own,
                                   const Examples& examples, const ScoringOptions& options,
                                   Console& console);

// The same, for the command's table.
absl::StatusOr<ScoredFile> ScoreFile(const ModelOptions& options, const OpenModel& open,
                                     Console& console);

// The warnings of Compare that need no model.
void WarnOfTestRows(const TrainingData& data, Console& console);

}  // namespace kgp
