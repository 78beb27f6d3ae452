// What explanations share: the scale on which a prediction is split, and rows made to probe it.
#pragma once

#include <cstddef>
#include <vector>

#include "common/data/preprocessing.h"
#include "common/model/predictor.h"

namespace kgp {

// A row has one score, unless there are more than two classes.
size_t ScoreCount(const v1::Column& target);

// Row after row: the prediction or, for classes, each one's log odds against the rest. Of two
// classes, only the second has a score. NaN where there is no prediction.
std::vector<double> ScoresOf(const Predictor& predictor, const Rows& rows,
                             Succession succession = Succession::kUnrelated);

// Row after row: the prediction or, for classes, their probabilities.
std::vector<double> OutputsOf(const Predictor& predictor, const Rows& rows,
                              Succession succession = Succession::kUnrelated);

bool IsUsed(const SourceColumn& column, const Predictor& predictor);
std::vector<SourceColumn> UsedColumns(const Predictor& predictor, const v1::Schema& schema);

// At most `count` of the predictor's typical rows.
Rows ProbesOf(const Predictor& predictor, size_t count);

// Gives each row the column of the donor at its place.
void TakeColumn(const SourceColumn& column, const Rows& donors, Rows& rows);

// Over the values that are finite, or NaN if none is.
double FiniteMean(std::vector<double> values);

}  // namespace kgp
