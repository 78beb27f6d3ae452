#pragma once

#include <optional>

#include "common/selection/data_plan.h"
#include "kgp/v1/spec.pb.h"

namespace kgp {

// Absent if no date is a feature, if the rows are too few, or if every split is in time anyway.
// `rows` are those that may take part.
std::optional<BacktestPlan> PlanBacktest(const v1::RunSpec& spec, const v1::Schema& schema,
                                         const Rows& training, const RowNumbers& rows);

}  // namespace kgp
