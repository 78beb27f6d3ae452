#pragma once

#include <vector>

#include "common/selection/data_plan.h"
#include "kgp/v1/spec.pb.h"

namespace kgp {

// One for each of up to three features that are dates, where the rows are enough. None if every
// split is in time anyway. `rows` are those that may take part.
std::vector<BacktestPlan> PlanBacktests(const v1::RunSpec& spec, const v1::Schema& schema,
                                        const Rows& training, const RowNumbers& rows);

}  // namespace kgp
