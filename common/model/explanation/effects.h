// Partial dependence: the mean prediction if all rows had one value in a column.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "common/data/preprocessing.h"
#include "common/model/predictor.h"

namespace kgp {

// A cell that a column can have.
struct Level {
  // In the column's own units, or NaN for a gap. For a category, zero.
  double value = 0;
  std::string label;
};

// A number's distinct quantiles between these fractions of the rows, in rising order.
std::vector<Level> QuantileLevels(const Predictor& predictor, const v1::Schema& schema,
                                  const SourceColumn& column, double tail, size_t intervals);

// A category's commonest labels. Past two, those are left out that under three typical rows have.
std::vector<Level> LabelLevels(const Predictor& predictor, const v1::Schema& schema,
                               const SourceColumn& column, size_t most);

// Gives every row that cell. Each keeps its hour and weekday, which would hide a date's trend.
void SetLevel(const v1::Schema& schema, const SourceColumn& column, const Level& level, Rows& rows);

// For each typical row: whether it has that label, or a number within a twentieth of the rows of
// it.
std::vector<bool> RowsNear(const Predictor& predictor, const v1::Schema& schema,
                           const SourceColumn& column, const Level& level);

struct EffectPoint {
  Level level;
  // The mean prediction or, for classes, each one's mean probability.
  std::vector<double> means;
  // Of each mean, less its own mean over the levels. Empty if they are not known.
  std::vector<double> standard_errors;
};

struct Effect {
  SourceColumn column;
  // A level at which no probe has a prediction has none.
  std::vector<EffectPoint> points;
};

Effect EffectOf(const Predictor& predictor, const v1::Schema& schema, const SourceColumn& column,
                std::span<const Level> levels, const Rows& probes);

// Fits the formula to subsamples of the training rows, and sees how the effects vary (Politis and
// Romano, "Large Sample Confidence Regions Based on Subsamples under Minimal Assumptions"). The
// hyperparameters stay. A model that has no rows, or learns nothing from them, gets none.
void AddStandardErrors(const Predictor& predictor, const v1::Schema& schema, const Rows& probes,
                       std::span<Effect> effects);

}  // namespace kgp
