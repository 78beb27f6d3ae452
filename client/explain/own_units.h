// Shows a model's standardised values as the table had them.
#pragma once

#include <cstddef>
#include <string>

#include "common/data/rows.h"
#include "common/model/explanation/effects.h"
#include "kgp/v1/data.pb.h"

namespace kgp {

// Its mark of missing values does not.
bool HoldsDates(const v1::Column& column);

// As in "12.5", "$300", "12%", "2024-01-31" or a class's label. It has the digits that tell apart
// values which differ by `precision` of the column's deviation.
std::string ValueInUnits(const v1::Column& column, double value, double precision = 1e-4);

// The same for a difference, as in "14 days".
std::string GapInUnits(const v1::Column& column, double gap);

// For an axis whose ticks are `step` apart, as in "$1.2M" or "2024-07".
std::string TickInUnits(const v1::Column& column, double value, double step);

// A prediction, or a change in one, to the digits that matter beside the target's deviation.
std::string RoundInUnits(const v1::Column& target, double value);

// As in "12.5", "true", "Leeds" or "missing".
std::string LevelInUnits(const v1::Column& feature, const Level& level, double precision = 1e-4);

// The target's name, and "per" any exposure.
std::string OutcomeName(const v1::Schema& schema);

// One row's cell in that column: a value, a label, "missing", or "other" for a rare label.
std::string CellInUnits(const v1::Schema& schema, const SourceColumn& column, const Rows& rows,
                        size_t row);

}  // namespace kgp
